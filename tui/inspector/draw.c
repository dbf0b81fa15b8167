#include "inspector/draw.h"

#include <curses.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

static bool in_colour;

/* Of the 256 colours, these middle tones can be read on black and on white alike. */
void draw_choose_colours(void) {
    static const short rich[COLOURS] = {-1, 244, 33, 35, 166, 134, 30, 197};
    static const short basic[COLOURS] = {
        -1, -1, COLOR_BLUE, COLOR_GREEN, COLOR_YELLOW, COLOR_MAGENTA, COLOR_CYAN, COLOR_RED};
    const char *no_colour = getenv("NO_COLOR");
    in_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                use_default_colors() == OK;
    for (short colour = 1; in_colour && colour < COLOURS; colour++)
        init_pair(colour, (COLORS >= 256 ? rich : basic)[colour], -1);
}

Style style_of_partition(int partition) {
    static const Style colours[] = {BLUE, ORANGE, GREEN, PURPLE};
    return partition < 0 ? GREY : colours[partition % COUNT_OF(colours)];
}

Style style_of_stage(riffle_stage stage) {
    static const Style colours[] = {TEAL, BLUE, PURPLE, ORANGE, GREEN, TEAL, GREY};
    return colours[stage];
}

static void use_style(Style style) {
    attr_t attributes = (style & BOLD ? A_BOLD : 0) | (style & REVERSE ? A_REVERSE : 0) |
                        (style & UNDERLINE ? A_UNDERLINE : 0);
    attr_set(attributes, (short)(in_colour ? style & COLOUR_BITS : 0), NULL);
}

/* Draws text that is known to fit. `*emphatic` carries an EM stretch over from line to line. */
static void put(Rect *line, Style style, riffle_bytes text, bool *emphatic) {
    if (line->height < 1)
        return;
    move(line->y, line->x);
    for (const char *next = text.data; next < text.data + text.size;) {
        wchar_t code;
        int width = text_next(&next, &code);
        if (code == TEXT_EM_ON || code == TEXT_EM_OFF) {
            *emphatic = code == TEXT_EM_ON;
        } else if (code && width <= line->width) {
            use_style(!*emphatic            ? style
                      : style & COLOUR_BITS ? style | BOLD
                                            : style | BOLD | BLUE);
            addnwstr(&code, 1);
            rect_take_left(line, width);
        }
    }
}

void draw_text(Rect *line, Style style, const char *text) {
    bool emphatic = false, clipped = text[text_fit(text, line->width)];
    put(line, style, (riffle_bytes){text, text_fit(text, line->width - clipped)}, &emphatic);
    if (clipped)
        put(line, style, riffle_string("…"), &emphatic);
}

void draw_format(Rect *line, Style style, const char *format, ...) {
    char text[2 * sizeof(Label)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    draw_text(line, style, text);
}

void draw_at_right(Rect *line, Style style, const char *text) {
    Rect end = rect_take_right(line, text_width(text));
    draw_text(&end, style, text);
}

void draw_repeat(Rect *line, Style style, int count, const char *text) {
    for (count = min_int(count, line->width); count > 0; count--)
        draw_text(line, style, text);
}

void draw_cell(Rect *line, Style style, int width, const char *text) {
    Rect cell = rect_take_left(line, abs(width));
    Style padding = style & ~(Style)UNDERLINE;
    if (width < 0)
        draw_repeat(&cell, padding, cell.width - text_width(text), " ");
    draw_text(&cell, style, text);
    draw_repeat(&cell, padding, cell.width, " ");
}

void draw_bar(Rect *line, Style style, int width, double fraction) {
    static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    Rect bar = rect_take_left(line, width);
    int eighths = (int)ceil(fmin(fmax(fraction, 0), 1) * bar.width * 8);
    draw_repeat(&bar, style, eighths / 8, "█");
    draw_text(&bar, style, ends[eighths % 8]);
}

void draw_gauge(Rect *line, Style style, int width, double fraction) {
    Rect gauge = rect_take_left(line, width);
    draw_repeat(&gauge, style | BOLD, (int)(fmin(fmax(fraction, 0), 1) * gauge.width), "━");
    draw_repeat(&gauge, GREY, gauge.width, "·");
}

void draw_paragraph(Rect area, Style style, const char *text) {
    bool emphatic = false;
    while (*text && area.height > 0) {
        Rect line = rect_take_top(&area, 1);
        put(&line, style, text_wrap(&text, line.width), &emphatic);
    }
}

static void draw_rule(Rect line, const char *left, const char *middle, const char *right) {
    draw_text(&line, GREY, left);
    draw_at_right(&line, GREY, right);
    draw_repeat(&line, GREY, line.width, middle);
}

Rect draw_frame(Rect area) {
    if (area.width < 3 || area.height < 3)
        return (Rect){0};
    draw_rule(rect_line(area, 0), "╭", "─", "╮");
    for (int line = 1; line < area.height - 1; line++)
        draw_rule(rect_line(area, line), "│", " ", "│");
    draw_rule(rect_line(area, area.height - 1), "╰", "─", "╯");
    return rect_inset(area, 1, 1);
}

void draw_divider(Rect line) {
    if (line.width > 0 && line.height > 0)
        draw_rule(rect_inset(line, -1, 0), "├", "─", "┤");
}

void draw_upright(Rect column) {
    for (int y = -1; column.width > 0 && column.height > 0 && y <= column.height; y++)
        draw_text(&(Rect){column.x, column.y + y, 1, 1}, GREY,
                  y < 0               ? "┬"
                  : y < column.height ? "│"
                                      : "┴");
}

Rect draw_heading(Rect area, Style style, const char *text) {
    Rect border = {area.x, area.y - 1, area.height > 0 ? area.width : 0, 1};
    draw_format(&border, style, border.width >= text_width(text) + 2 ? " %s " : "%s", text);
    return border;
}

Rect draw_begin(void) {
    erase();
    return (Rect){0, 0, COLS, LINES};
}

void draw_end(void) {
    move(0, 0); /* the hidden cursor rests here, which shows that a frame is whole */
    refresh();
}
