#include "output/writer.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/fileio.h"
#include "hadoop/sequence.h"

bool writer_open(Writer *writer, const riffle_options *options, Browser *browser, Error *error) {
    writer->options = options;
    writer->browser = browser;
    if (options->no_output)
        return true;
    if (options->output_directory)
        return directory_open(&writer->directory, options->output_directory, options->overwrite,
                              error);
    return target_open(&writer->target, options->output_file, error);
}

static int file_count(const Writer *writer) {
    return writer->directory.name ? writer->format.parts : 1;
}

/* The browser reads plain text back from where it was written, and keeps a copy of anything else.
 */
static bool start_browser(Writer *writer, Error *error) {
    const OutputFormat *format = &writer->format;
    int fd = -1;
    if (!format->sequence && !format->encoding.name)
        fd = writer->directory.name ? writer->directory.fd : target_own_fd(&writer->target);
    return browser_start(writer->browser, format->parts, fd,
                         writer->directory.name ? format->part_prefix : NULL, error);
}

bool writer_begin(Writer *writer, OutputFormat format, Error *error) {
    writer->format = format;
    writer->files = calloc((size_t)file_count(writer), sizeof *writer->files);
    if (!writer->files)
        return error_memory(error);
    for (int i = 0; i < file_count(writer); i++)
        writer->files[i].fd = -1;
    return !writer->browser || start_browser(writer, error);
}

static int own_fd(const Writer *writer, const OutputFile *file) {
    return writer->directory.name ? file->fd : target_own_fd(&writer->target);
}

static bool put(Writer *writer, OutputFile *file, Bytes bytes, Error *error) {
    file->size += bytes.size;
    int fd = own_fd(writer, file);
    if (fd >= 0)
        room_make(&file->room, fd, file->size);
    if (writer->directory.name)
        return file_write(file->fd, bytes) || error_system(error, "write", writer->directory.name);
    return target_write(&writer->target, bytes, error);
}

static bool put_text(Writer *writer, OutputFile *file, Bytes text, Buffer *scratch, Error *error) {
    const char *encoding = writer->format.encoding.name;
    if (!encoding || !text.size)
        return put(writer, file, text, error);
    scratch->size = 0;
    return encoding_write(encoding, text, scratch, error) &&
           put(writer, file, buffer_bytes(scratch), error);
}

static bool put_records(Writer *writer, OutputFile *file, Bytes records, Buffer *scratch,
                        Error *error) {
    if (!writer->format.sequence)
        return put_text(writer, file, records, scratch, error);
    scratch->size = 0;
    sequence_add_synced(records, &file->since_sync, scratch);
    return scratch->failed ? error_memory(error) : put(writer, file, buffer_bytes(scratch), error);
}

static bool start_file(Writer *writer, int index, Buffer *scratch, Error *error) {
    OutputFile *file = &writer->files[index];
    if (file->started)
        return true;
    file->started = true;
    if (writer->directory.name) {
        PartName name = directory_part_name(writer->format.part_prefix, index);
        if ((file->fd = directory_add(&writer->directory, name.text, error)) < 0)
            return false;
    }
    return put(writer, file, writer->format.encoding.mark, error) &&
           put_text(writer, file, writer->format.header, scratch, error);
}

static bool end_file(Writer *writer, OutputFile *file, Error *error) {
    int fd = file->fd;
    if (!room_trim(&file->room, own_fd(writer, file), file->size))
        return error_system(error, "write", fd < 0 ? writer->target.name : writer->directory.name);
    file->fd = -1;
    return fd < 0 || directory_finish_file(&writer->directory, fd, error);
}

bool writer_write(Writer *writer, const Chunk *chunk, Buffer *scratch, Error *error) {
    int index = writer->directory.name ? chunk->part : 0;
    OutputFile *file = &writer->files[index];
    Bytes bytes = buffer_bytes(&chunk->bytes);
    if (!writer->options->no_output && !(start_file(writer, index, scratch, error) &&
                                         put_records(writer, file, bytes, scratch, error) &&
                                         (!chunk->ends_part || end_file(writer, file, error))))
        return false;
    Bytes text = writer->format.sequence ? buffer_bytes(&chunk->shown) : bytes;
    return !writer->browser || browser_add(writer->browser, chunk->part, text, chunk->records,
                                           file->size - bytes.size, error);
}

/* A part that got no records is still a file, with its header. */
bool writer_finish(Writer *writer, Error *error) {
    if (writer->options->no_output)
        return true;
    Buffer scratch = {0};
    bool finished = true;
    for (int i = 0; finished && i < file_count(writer); i++)
        finished =
            start_file(writer, i, &scratch, error) && end_file(writer, &writer->files[i], error);
    riffle_buffer_free(&scratch);
    return finished && target_finish(&writer->target, error);
}

bool writer_commit(Writer *writer, Error *error) {
    return writer->directory.name ? directory_commit(&writer->directory, error)
                                  : target_commit(&writer->target, error);
}

void writer_close(Writer *writer) {
    for (int i = 0; writer->files && i < file_count(writer); i++)
        if (writer->files[i].fd >= 0)
            close(writer->files[i].fd);
    free(writer->files);
    writer->files = NULL;
    target_close(&writer->target);
    directory_close(&writer->directory);
}
