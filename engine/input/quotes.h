/* Which bytes lie inside quotes, worked out for 64 bytes at once. */
#ifndef INPUT_QUOTES_H
#define INPUT_QUOTES_H

#include "input/dialect.h"

/* What the bytes so far mean for the next one. {0} is the start of a row. */
typedef struct {
    bool inside;
    bool mid_cell; /* a quote here would be an ordinary character */
} QuoteState;

/* Marks what is `inside` quotes, from an opening one to just before its closing one, in `size`
 * bytes whose separators and line ends are the `breaks`. A doubled quote counts as closing and
 * opening again. Any quote that is an ordinary character is taken out of `quotes`. Returns whether
 * one was.
 */
bool quotes_follow(QuoteState *state, uint64_t *quotes, const uint64_t *breaks, size_t size,
                   uint64_t *inside);

/* Follows padded text from `state` to its end, and returns where its last whole row ends, or 0. A
 * CR at the very end does not count, since an LF may be next. */
size_t quotes_last_row_end(Dialect dialect, Bytes text, QuoteState *state);

#endif
