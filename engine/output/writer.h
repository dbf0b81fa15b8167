/* Writes a run's result to one file or to a directory of parts:
 *
 *     writer_open, before any work, so that a bad path is refused at once
 *     writer_begin, once the input has shown what the header and encoding are
 *     writer_write for each chunk of a part in order; different parts of a directory at once
 *     writer_finish, writer_commit, writer_close
 */
#ifndef OUTPUT_WRITER_H
#define OUTPUT_WRITER_H

#include "base/encoding.h"
#include "output/browser.h"
#include "output/directory.h"
#include "output/room.h"
#include "output/sequencer.h"

typedef struct {
    Encoding encoding;
    Bytes header; /* UTF-8, or a SequenceFile's */
    bool sequence;
    const char *part_prefix;
    int parts;
} OutputFormat;

typedef struct {
    bool started;
    int fd; /* in a directory, while it is open */
    uint64_t size;
    Room room;
    size_t since_sync;
} OutputFile;

typedef struct {
    const riffle_options *options;
    Browser *browser; /* if someone is browsing */
    OutputFormat format;
    Target target;
    Directory directory;
    OutputFile *files;
} Writer;

bool writer_open(Writer *writer, const riffle_options *options, Browser *browser, Error *error);
bool writer_begin(Writer *writer, OutputFormat format, Error *error);
bool writer_write(Writer *writer, const Chunk *chunk, Buffer *scratch, Error *error);
bool writer_finish(Writer *writer, Error *error);
bool writer_commit(Writer *writer, Error *error);
void writer_close(Writer *writer);

#endif
