#include "io/text_table.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/parallel.hpp"
#include "epitome/split/detail/column_builder.hpp"
#include "text_sample.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t rows_per_progress_report = 4096;

/// Whether the first cell with anything in it says that the row sums up others.
bool is_labelled_total(Record const& record) {
    constexpr std::array<std::string_view, 5> labels = {"total", "totals", "total:", "sum",
                                                        "grand total"};
    auto const cell = *std::ranges::find_if_not(record.cells, &std::string_view::empty);
    return cell.front() >= 'A' && std::ranges::any_of(labels, [&](std::string_view label) {
               return label.size() == cell.size() && detail::same_name(label, cell);
           });
}

bool only_blanks_follow(DelimitedReader reader) {
    for (Record record; reader.next(record);) {
        if (!record.is_blank()) {
            return false;
        }
    }
    return true;
}

std::string_view line_end_of(std::string_view record) {
    return record.substr(record.find_last_not_of("\r\n") + 1);
}

}  // namespace

TextTable::TextTable(Path const& path, ReadOptions const& options)
    : name_(path.string()),
      bytes_(read_bytes(path)),
      text_(as_text(bytes_, path)),
      layout_(find_layout(text_, name_, options)),
      cell_options_(options.cells),
      skips_totals_(!options.skip_lines) {
    cell_options_.decimal = layout_.decimal;
}

bool TextTable::fits(Record const& record) const {
    auto const& cells = record.cells;
    auto const extra = std::span(cells).subspan(std::min(layout_.names.size(), cells.size()));
    return cells.size() >= layout_.fewest_cells &&
           std::ranges::all_of(extra, &std::string_view::empty);
}

TextTable::Skipped TextTable::for_each_row(std::function<void(Record const&)> const& visit) const {
    Skipped skipped;
    bool may_skip_total = skips_totals_;  // Not once the word has come as a level.
    DelimitedReader reader(layout_.body, layout_.separator, name_, layout_.body_line);
    for (Record record; reader.next(record);) {
        if (record.is_blank()) {
            ++skipped.empty_rows;
        } else if (is_labelled_total(record) && std::exchange(may_skip_total, false) &&
                   only_blanks_follow(reader)) {
            skipped.total_line = record.line;
        } else if (fits(record)) {
            record.cells.resize(layout_.names.size());
            visit(record);
        } else if (is_comment(record.cells.front())) {
            ++skipped.comments;
        } else {
            throw InputError({name_, record.line},
                             fmt::format("this row has {} cell{}, but most have {}. "
                                         "Complete or remove it, or quote a cell that holds the "
                                         "separator",
                                         record.cells.size(), record.cells.size() == 1 ? "" : "s",
                                         layout_.names.size()));
        }
    }
    return skipped;
}

Table TextTable::read_columns(Execution const& execution) {
    std::vector<detail::ColumnBuilder> builders;
    builders.reserve(layout_.names.size());
    for (auto const& name : layout_.names) {
        builders.emplace_back(name, cell_options_, layout_.expected_rows * 9 / 8);
    }
    std::vector<std::size_t> wanted(builders.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    while (!wanted.empty()) {
        std::size_t rows = 0;
        skipped_ = for_each_row([&](Record const& record) {
            for (auto const j : wanted) {
                builders[j].add(record.cells[j]);
            }
            if (++rows % rows_per_progress_report == 0) {
                auto const done = static_cast<double>(record.bytes.data() - text_.data());
                detail::report_progress(execution, done / static_cast<double>(text_.size()));
            }
        });
        std::erase_if(wanted, [&](std::size_t j) { return !builders[j].start_again(); });
    }
    Table table;
    for (auto& builder : builders) {
        table.push_back(std::move(builder).finish());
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

EncodedTable TextTable::encode(Selection const& selection, Execution const& execution) {
    auto const table = read_columns(execution);
    try {
        return epitome::encode(table, selection);
    } catch (CellError const& error) {
        throw InputError(location_of(error.row()), error.what());
    } catch (InputError const& error) {
        throw InputError({name_}, error.what());
    }
}

void TextTable::write_parts(LabelsView labels, std::deque<OutputFile>& files) {
    std::string_view const byte_order_mark(bytes_.data(), text_.data());
    for (auto& file : files) {
        file.write(byte_order_mark);
        file.write(layout_.header);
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
    auto notes = layout_.notes;
    if (skipped_.empty_rows > 0) {
        notes.push_back(fmt::format("empty rows skipped: {}", skipped_.empty_rows));
    }
    if (skipped_.comments > 0) {
        notes.push_back(fmt::format("comments skipped: {}", skipped_.comments));
    }
    if (skipped_.total_line > 0) {
        notes.push_back(fmt::format("line {} skipped as a row of totals (--skip 0 keeps it)",
                                    skipped_.total_line));
    }
    return notes;
}

}  // namespace epitome::io
