#include "io/text_table.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/parallel.hpp"
#include "epitome/core/text.hpp"
#include "epitome/table/column_builder.hpp"
#include "text_sample.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t rows_per_progress_report = 4096;

std::string_view line_end_of(std::string_view record) {
    return record.substr(record.find_last_not_of("\r\n") + 1);
}

}  // namespace

TextTable::TextTable(Path const& path, ReadOptions const& options)
    : name_(path.string()),
      bytes_(read_bytes(path)),
      text_(as_text(bytes_, path)),
      layout_(find_layout({text_}, name_, options)),
      cell_options_(options.cells) {
    cell_options_.decimal_is_guess = options.cells.decimal == 0;
    cell_options_.decimal = layout_.decimal;
}

bool TextTable::fits(Record const& record) const {
    auto const& cells = record.cells;
    auto const extra = std::span(cells).subspan(std::min(layout_.names.size(), cells.size()));
    return cells.size() >= layout_.fewest_cells &&
           std::ranges::all_of(extra, &std::string_view::empty);
}

bool TextTable::joins_rows(Record const& record) const {
    auto const separators = std::ssize(layout_.names) - 1;
    for (auto rest = record.bytes; !rest.empty();) {
        auto const line = rest.substr(0, rest.find_first_of("\r\n"));
        if (!line.empty() && std::ranges::count(line, layout_.separator) != separators) {
            return false;
        }
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return separators > 0;
}

TextTable::Oddities TextTable::for_each_row(std::function<void(Record const&)> const& visit) const {
    Oddities oddities;
    auto const width = layout_.names.size();
    DelimitedReader reader(layout_.body.text, layout_.separator, name_, layout_.body.line);
    for (Record record; reader.next(record);) {
        if (record.is_blank() && !(width == 1 && record.is_quoted_gap())) {
            oddities.empty_rows.add(record);
            continue;
        }
        if (!fits(record)) {
            auto const cells = record.cells.size();
            if (is_comment(record.cells.front())) {
                oddities.comments.add(record);
                continue;
            }
            if (cells > width || !layout_.pads_rows) {
                throw InputError(
                    {name_, record.line},
                    fmt::format("this row has {} cell{}, but a full one has {}. {}, or give ",
                                cells, cells == 1 ? "" : "s", width,
                                cells > width ? "Put quotes around cells that hold the separator"
                                              : "Complete or remove it") +
                        mention("skip-footer") + " if the table has ended");
            }
            oddities.padded_rows.add(record);
        }
        if (record.last_line > record.line && joins_rows(record)) {
            oddities.joined_rows.add(record);
        }
        record.cells.resize(width);
        visit(record);
    }
    return oddities;
}

Table TextTable::read_columns(Execution const& execution, Selection const& selection) {
    Table headings;
    for (auto const& name : layout_.names) {
        headings.push_back({.name = name});
    }
    std::vector<CellOptions> options;
    try {
        options = cell_options_for(headings, selection, cell_options_);
    } catch (InputError const& error) {
        throw InputError({name_}, error.message());
    }
    std::vector<ColumnBuilder> builders;
    builders.reserve(layout_.names.size());
    for (auto const& name : layout_.names) {
        builders.emplace_back(name, options[builders.size()], layout_.expected_rows * 9 / 8);
    }
    std::vector<std::size_t> wanted(builders.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    while (!wanted.empty()) {
        std::size_t rows = 0;
        oddities_ = for_each_row([&](Record const& record) {
            for (auto const j : wanted) {
                builders[j].add(record.cells[j]);
            }
            if (++rows % rows_per_progress_report == 0) {
                auto const done = static_cast<double>(record.bytes.data() - text_.data());
                report_progress(execution, done / static_cast<double>(text_.size()));
            }
        });
        std::erase_if(wanted, [&](std::size_t j) { return !builders[j].start_again(); });
    }
    Table table;
    for (auto& builder : builders) {
        table.push_back(std::move(builder).finish());
    }
    for (auto const& [j, cell] : layout_.doubtful_points) {
        if (table[j].kind == Column::Kind::number && !options[j].keeps_spellings) {
            table[j].warning =
                fmt::format("column {} is read with decimal points, but ", excerpt(table[j].name));
            table[j].cure = doubt_about_point(cell);
        }
    }
    return table;
}

Location TextTable::location_of(std::size_t row) const {
    Location location{name_};
    std::size_t rows = 0;
    for_each_row(
        [&](Record const& record) { location.line = rows++ == row ? record.line : location.line; });
    return location;
}

NamedTable TextTable::read(Selection const& selection, Execution const& execution) {
    return {.name = name_,
            .content = read_columns(execution, selection),
            .line_of = [this](std::size_t row) { return location_of(row).line; },
            .first_row_cure = layout_.header.text.empty()
                                  ? ". If this line names the columns, give " + mention("header")
                                  : Message(),
            .notes = notes(),
            .warnings = warnings()};
}

void TextTable::write_parts(LabelsView labels, std::deque<OutputFile>& files) {
    std::string_view const byte_order_mark(bytes_.data(), text_.data());
    for (auto& file : files) {
        file.write(byte_order_mark);
        file.write(layout_.header.text);
    }
    std::size_t row = 0;
    std::string_view line_end = "\n";
    for_each_row([&](Record const& record) {
        auto& file = files[labels[row++]];
        file.write(record.bytes);
        if (line_end_of(record.bytes).empty()) {
            file.write(line_end);
        } else {
            line_end = line_end_of(record.bytes);
        }
    });
}

std::vector<std::string> TextTable::notes() const {
    std::vector<std::string> notes;
    notes.reserve(layout_.notes.size() + 1);
    for (auto const& note : layout_.notes) {
        notes.push_back(note.worded());
    }
    if (oddities_.empty_rows.count > 0) {
        notes.push_back(fmt::format("empty rows skipped: {}", oddities_.empty_rows.count));
    }
    return notes;
}

std::vector<Message> TextTable::warnings() const {
    auto warnings = layout_.warnings;
    auto const add = [&](Tally const& tally, std::string_view message) {
        if (tally.count > 0) {
            warnings.emplace_back(
                Location{name_, tally.first_line},
                fmt::format("{}{}", message,
                            tally.count > 1 ? fmt::format(" ({} such in all)", tally.count) : ""));
        }
    };
    add(oddities_.comments, "this line is skipped as a comment");
    add(oddities_.padded_rows, "this row ends early, and its last cells count as missing");
    add(oddities_.joined_rows,
        "a quote (\") joins lines into one row, though each looks like a row. If the quote belongs "
        "to the text, write it twice and put the cell in quotes");
    return warnings;
}

}  // namespace epitome::io
