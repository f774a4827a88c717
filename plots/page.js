"use strict";
// A case stays when its id contains every word in the box. Charts and loops name their cases by
// their places in the benchmark's table.
const box = document.getElementById("filter");
const benchmarks = [...document.querySelectorAll("article")].map(article => ({
    article,
    table: article.querySelector(".cases"),
    wasOpen: article.querySelector(".cases").open,
    rows: [...article.querySelectorAll("[data-id]")],
    parts: [...article.querySelectorAll("[data-cases]")],
}));

function applyFilter() {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0, total = 0;
    for (const {article, table, wasOpen, rows, parts} of benchmarks) {
        for (const row of rows)
            row.hidden = !words.every(word => row.dataset.id.toLowerCase().includes(word));
        for (const part of parts)
            part.hidden = part.dataset.cases.split(" ").every(place => rows[place].hidden);
        const matches = rows.filter(row => !row.hidden).length;
        article.hidden = matches === 0;
        table.open = wasOpen || words.length > 0;
        shown += matches;
        total += rows.length;
    }
    for (const suite of document.querySelectorAll(".suite")) {
        suite.hidden = !suite.querySelector("article:not([hidden])");
        document.querySelector(`nav a[href="#${suite.id}"]`).hidden = suite.hidden;
    }
    document.body.classList.toggle("filtering", words.length > 0);
    document.querySelector("output").value = words.length ? `${shown} of ${total} cases` : "";
}

box.addEventListener("input", applyFilter);
box.value = new URLSearchParams(location.search).get("filter") ?? box.value;
applyFilter();
