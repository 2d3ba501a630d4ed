BINARIES := $(filter $(BUILD)/shipcap $(BUILD)/shipcap-%,$(PROGRAMS))
DESCRIBED := $(BUILD)/packaging/shipcap.man $(BUILD)/packaging/shipcap.bash
COMPANIONS := shipcap-title shipcap-view patch-xenia
COMPLETIONS := share/bash-completion/completions

# patch-xenia finds these relative to itself, so they keep the checkout's layout.
PATCH_FILES := $(filter-out patches/tests/%,$(wildcard patches/*/* capture/*.[ch]))
DOC_FILES := README.md CHANGELOG.md LICENSE $(wildcard docs/*.md docs/pictures/*)

$(DESCRIBED): $(BUILD)/packaging/shipcap.%: packaging/from-help $(BINARIES) tools/patch-xenia
	@mkdir -p $(@D)
	$< $* $(VERSION) $(filter-out $<,$^) > $@

# $(call copy,FILES,FOLDER) keeps each file's path, but takes none of the checkout's permissions.
copy = for file in $(1); do install -D -m 644 $$file "$(DESTINATION)/$(2)/$$file" || exit; done

.PHONY: install uninstall deb
install: install-hook $(BINARIES) $(DESCRIBED)
	install -D -t "$(DESTINATION)/bin" $(BINARIES)
	install -D -t "$(DESTINATION)/share/shipcap/tools" tools/patch-xenia
	ln -sf ../share/shipcap/tools/patch-xenia "$(DESTINATION)/bin/patch-xenia"
	$(call copy,$(PATCH_FILES),share/shipcap)
	$(call copy,$(DOC_FILES),share/doc/shipcap)
	(cd data && find . -type f) | while read -r file; do \
	    install -D -m 644 "data/$$file" "$(DESTINATION)/share/shipcap/$$file" || exit; done
	install -D -m 644 $(BUILD)/packaging/shipcap.man "$(DESTINATION)/share/man/man1/shipcap.1"
	install -D -m 644 $(BUILD)/packaging/shipcap.bash "$(DESTINATION)/$(COMPLETIONS)/shipcap"
	for name in $(filter $(notdir $(BINARIES)) patch-xenia,$(COMPANIONS)); do \
	    ln -sf shipcap.1 "$(DESTINATION)/share/man/man1/$$name.1" && \
	    ln -sf shipcap "$(DESTINATION)/$(COMPLETIONS)/$$name" || exit; done

# File by file, so that a ship which the user put beside the bundled ones stays.
INSTALLED = $(HOOK_FILES) $(addprefix share/doc/shipcap/,$(DOC_FILES)) \
            $(addprefix share/shipcap/,tools/patch-xenia $(PATCH_FILES)) \
            $(foreach name,shipcap $(COMPANIONS),bin/$(name) share/man/man1/$(name).1 $(COMPLETIONS)/$(name))

uninstall:
	for file in $(INSTALLED); do rm -f "$(DESTINATION)/$$file" || exit; done
	(cd data && find . -type f) | while read -r file; do rm -f "$(DESTINATION)/share/shipcap/$$file" || exit; done
	for folder in "$(DESTINATION)/share/shipcap" "$(DESTINATION)/share/doc/shipcap"; do \
	    [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete || exit; done

deb: $(BINARIES) $(HOOK_BUILT) $(DESCRIBED)
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/shipcap
	packaging/make-debs $(BUILD)/deb $(VERSION) $(BUILD)

TESTS += packaging/tests/test_install.py
