// Loads each file in every way that stb_image offers. A file named `cut-*` need not load.
#include <stb/stb_image.h>
#include <string.h>

static int release(void *pixels) {
  stbi_image_free(pixels);
  return pixels != 0;
}

int main(int argc, char **argv) {
  static stbi_uc bytes[1 << 20];
  for (int i = 1; i < argc; i++) {
    FILE *file = fopen(argv[i], "rb");
    const int size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    int x, y, frames, channels, *delays = 0, loaded = 1;
    stbi_info(argv[i], &x, &y, &channels);
    stbi_is_16_bit(argv[i]);
    for (int wanted = 0; wanted <= 4; wanted++) {
      stbi_set_flip_vertically_on_load(wanted & 1);
      stbi_convert_iphone_png_to_rgb(1);
      stbi_set_unpremultiply_on_load(wanted & 2);
      loaded &= release(stbi_load(argv[i], &x, &y, &channels, wanted));
      loaded &= release(stbi_load_16_from_memory(bytes, size, &x, &y, &channels, wanted));
      loaded &= release(stbi_loadf_from_memory(bytes, size, &x, &y, &channels, wanted));
    }
    stbi_set_flip_vertically_on_load(1);
    if (strstr(argv[i], ".GIF"))
      loaded &=
          release(stbi_load_gif_from_memory(bytes, size, &delays, &x, &y, &frames, &channels, 4));
    release(delays);
    if (!loaded && !strstr(argv[i], "/cut-")) {
      fprintf(stderr, "load_images: %s does not load\n", argv[i]);
      return 1;
    }
  }
}
