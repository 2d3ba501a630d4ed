CAPTURE_LIB := $(BUILD)/libshipcap_capture.a
FAKE_GPU := $(call objects,capture/tests/fake_gpu.c)

$(CAPTURE_LIB): $(call objects,$(wildcard capture/*.c))
	rm -f $@
	$(AR) rcs $@ $^
