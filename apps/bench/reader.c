#include "bench/reader.h"

#include "base/pattern.h"

enum {
    WORD = sizeof(uint32_t),
    STAMPS = 2,
};

ferry_status bench_check_gl(const char *doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return FERRY_RAISE(FERRY_ERROR_MEMORY, "GL ran out of memory while %s", doing);
    return error == GL_NO_ERROR
               ? FERRY_OK
               : FERRY_RAISE(FERRY_ERROR_GL, "GL failed while %s, with error 0x%04x", doing, error);
}

GLuint bench_make_buffer(size_t bytes, GLenum usage) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, usage);
    return buffer;
}

ferry_status bench_reader_create(bench_reader *reader, size_t bytes, bool in_place) {
    reader->bytes = bytes;
    reader->sink = in_place ? 0 : bench_make_buffer(bytes, GL_DYNAMIC_COPY);
    reader->log = bench_make_buffer(STAMPS * sizeof reader->numbers, GL_DYNAMIC_COPY);
    return bench_check_gl("making buffers");
}

void bench_reader_destroy(const bench_reader *reader) {
    glDeleteBuffers(1, &reader->sink);
    glDeleteBuffers(1, &reader->log);
}

// The last word, which arrives last, and one that moves about from frame to frame.
static size_t stamp_place(const bench_reader *reader, uint32_t number, int stamp) {
    const uint64_t words = reader->bytes / WORD;
    return stamp == 0 ? words - 1 : (words * ferry_pattern_word(0, number)) >> 32U;
}

static void copy(GLuint source, size_t from, GLuint target, size_t to, size_t bytes) {
    glBindBuffer(GL_COPY_READ_BUFFER, source);
    glBindBuffer(GL_COPY_WRITE_BUFFER, target);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from, (GLintptr)to,
                        (GLsizeiptr)bytes);
}

void bench_reader_take(bench_reader *reader, GLuint buffer, uint32_t number) {
    if (reader->sink)
        copy(buffer, 0, reader->sink, 0, reader->bytes);
    reader->last_read = reader->sink ? reader->sink : buffer;
    for (int stamp = 0; stamp < STAMPS; stamp++)
        copy(reader->last_read, WORD * stamp_place(reader, number, stamp), reader->log,
             WORD * (size_t)(STAMPS * reader->count + stamp), WORD);
    reader->numbers[reader->count++] = number;
}

static bool holds_words(const uint32_t *words, size_t first, size_t count, uint32_t number) {
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= words[i] ^ ferry_pattern_word(first + i, number);
    return differences == 0;
}

bool bench_holds_frame(const void *memory, size_t bytes, uint32_t number) {
    return holds_words(memory, 0, bytes / WORD, number);
}

static bool last_frame_is_whole(const bench_reader *reader) {
    static uint32_t piece[1 << 18];
    glBindBuffer(GL_COPY_READ_BUFFER, reader->last_read);
    bool whole = true;
    for (size_t offset = 0; offset < reader->bytes && whole; offset += sizeof piece) {
        const size_t rest = reader->bytes - offset,
                     bytes = rest < sizeof piece ? rest : sizeof piece;
        glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, piece);
        whole = holds_words(piece, offset / WORD, bytes / WORD, reader->numbers[reader->count - 1]);
    }
    return whole;
}

ferry_status bench_reader_check(bench_reader *reader, bool whole, bool *intact) {
    static uint32_t stamps[BENCH_LONGEST_BATCH][STAMPS];
    glBindBuffer(GL_COPY_READ_BUFFER, reader->log);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)((size_t)reader->count * sizeof *stamps),
                       stamps);
    *intact = reader->count > 0 && (!whole || last_frame_is_whole(reader));
    for (int i = 0; i < reader->count; i++)
        for (int stamp = 0; stamp < STAMPS; stamp++)
            *intact &=
                holds_words(&stamps[i][stamp], stamp_place(reader, reader->numbers[i], stamp), 1,
                            reader->numbers[i]);
    reader->count = 0;
    return bench_check_gl("reading frames");
}
