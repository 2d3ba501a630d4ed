# Each shader becomes a header with one array: mesh.vert gives mesh_vert.
SHADER_FOLDER := $(BUILD)/shaders
SHADER_HEADERS := $(patsubst tools/view/render/%,$(SHADER_FOLDER)/%.h, \
                             $(wildcard tools/view/render/*.vert tools/view/render/*.frag))

# The Vulkan loader is opened at run time, so that its absence can be explained.
RENDER_LIBS = $(shell pkg-config --libs glfw3) -ldl -lm

$(SHADER_FOLDER)/%.h: tools/view/render/% tools/view/render/view.glsl
	@mkdir -p $(@D)
	glslangValidator --quiet --target-env vulkan1.1 --vn $(subst .,_,$*) $< -o $@

SHADER_USERS := $(call objects,tools/view/render/pipelines.c) tidy/tools/view/render/pipelines.c
$(SHADER_USERS): $(SHADER_HEADERS)
$(SHADER_USERS): override CPPFLAGS += -isystem $(SHADER_FOLDER)
