# The Makefile of the pack that `make dist` builds. The source tree's Makefile includes it too.
#
# make gpu-check [CHECK_OUT=FOLDER] [SELECTION='--suite mbarrier']
# make install, uninstall [PREFIX=/usr/local] [DESTDIR=]

PREFIX ?= /usr/local
TREE ?= .
SCRIPTS ?= share/gpubench
GPUBENCH ?= bin/gpubench

# A path as one word for the shell. Some shells leave the tilde of PREFIX=~/.local to make.
at_home = $(if $(filter ~/%,$(firstword $1)),$(HOME)$(subst ^~,,^$1),$1)
quoted = '$(subst ','\'',$(call at_home,$1))'

usage:
	@echo 'Run ./gpubench, or make gpu-check, make install or make uninstall.'

gpu-check:
	@GPUBENCH='$(GPUBENCH)' $(SCRIPTS)/gpu-check.sh \
	    $(if $(CHECK_OUT),--out $(call quoted,$(CHECK_OUT))) $(value SELECTION)

install uninstall::
	@$(SCRIPTS)/install.sh $@ $(call quoted,$(DESTDIR))$(call quoted,$(PREFIX)) '$(TREE)'

.PHONY: usage gpu-check install uninstall
