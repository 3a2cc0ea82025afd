/* Two loaders in one program, each for a library that cuda-dyn does not know. */
#include "sqlite_dyn.h"
#include "zlib_dyn.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static void use_zlib(void) {
    static const Bytef text[] = "abcabcabcabcabcabcabcabcabcabcabcabcabcabc";
    Bytef packed[100], unpacked[100];
    uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;
    assert(compress_checked(packed, &packed_size, text, sizeof text) == Z_OK);
    assert(packed_size < sizeof text);
    assert(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK);
    assert(unpacked_size == sizeof text && memcmp(unpacked, text, sizeof text) == 0);
    assert(crc32(0, (const Bytef *)"123456789", 9) == 0xcbf43926);
    assert(uncompress_checked(unpacked, &unpacked_size, text, sizeof text) == Z_DATA_ERROR);

    z_stream stream;
    memset(&stream, 0, sizeof stream);
    assert(deflateInit(&stream, Z_BEST_SPEED) == Z_OK && deflateEnd(&stream) == Z_OK);
}

static void use_sqlite(void) {
    sqlite3 *database = NULL;
    sqlite3_stmt *query = NULL;
    assert(sqlite3_open_checked(":memory:", &database) == SQLITE_OK);
    char *sql = sqlite3_mprintf("select %d * %f, length(%Q) + length(?)", 6, 7.0, "it's");
    assert(sqlite3_prepare_v2_checked(database, sql, -1, &query, NULL) == SQLITE_OK);
    sqlite3_free(sql);
    assert(sqlite3_bind_text(query, 1, "ab", -1, SQLITE_TRANSIENT) == SQLITE_OK);
    assert(sqlite3_step_checked(query) == SQLITE_ROW);
    assert(sqlite3_column_double(query, 0) == 42 && sqlite3_column_int64(query, 1) == 6);
    assert(sqlite3_finalize(query) == SQLITE_OK);
    assert(sqlite3_exec_checked(database, "nonsense", NULL, NULL, NULL) == SQLITE_ERROR);
    assert(sqlite3_close(database) == SQLITE_OK);

    const char *version = (const char *)sqlite_dyn_symbol(SQLITE_DYN_SQLITE, "sqlite3_version");
    assert(version && strcmp(version, sqlite3_libversion()) == 0);
}

int main(void) {
    if (zlib_dyn_load(ZLIB_DYN_ZLIB))
        use_zlib();
    use_sqlite();
    zlib_dyn_report(stdout);
    sqlite_dyn_report(stdout);
    return 0;
}
