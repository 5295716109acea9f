/* Compresses standard input at several levels with a zstd that is linked in, and checks the way back. */
#include <stdio.h>
#include <string.h>

size_t ZSTD_compress(void *to, size_t room, const void *from, size_t size, int level);
size_t ZSTD_decompress(void *to, size_t room, const void *from, size_t size);

enum {
    ROOM = 1 << 20
};

int main(void)
{
    static char text[ROOM], packed[ROOM], unpacked[ROOM];
    static const int levels[] = {-3, 1, 3, 5, 7, 10, 13, 16};
    size_t size = fread(text, 1, ROOM, stdin);
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        size_t packed_size = ZSTD_compress(packed, ROOM, text, size, levels[i]);
        memset(unpacked, 0, ROOM);
        if (packed_size > size / 3 || ZSTD_decompress(unpacked, ROOM, packed, packed_size) != size ||
            memcmp(text, unpacked, size) != 0) {
            fprintf(stderr, "level %d is wrong\n", levels[i]);
            return 1;
        }
    }
    return 0;
}
