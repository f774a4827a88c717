# The Makefile of the pack that `make dist` builds. The source tree's Makefile includes it too.
#
# make gpu-check [CHECK_OUT=FOLDER] [SELECTION='--suite mbarrier']
# make install, uninstall [PREFIX=/usr/local] [DESTDIR=]

PREFIX ?= /usr/local
TREE ?= .
SCRIPTS ?= share/gpubench
GPUBENCH ?= bin/gpubench

usage:
	@echo 'Run ./gpubench, or make gpu-check, make install or make uninstall.'

gpu-check:
	@GPUBENCH='$(GPUBENCH)' $(SCRIPTS)/gpu-check.sh $(if $(CHECK_OUT),--out '$(CHECK_OUT)') $(value SELECTION)

# A shell leaves the tilde of PREFIX=~/.local to make.
install uninstall::
	@$(SCRIPTS)/install.sh $@ '$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))' '$(TREE)'

.PHONY: usage gpu-check install uninstall
