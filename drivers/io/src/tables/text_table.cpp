#include "io/text_table.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "delimited/text_sample.hpp"
#include "table/column_builder.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t rows_per_progress_report = 4096;
constexpr std::ptrdiff_t bytes_per_release = 1 << 22;

std::string_view line_end_of(std::string_view record) {
    return record.substr(record.find_last_not_of("\r\n") + 1);
}

/// The text without a byte-order mark. The rest is checked by whoever reads it.
std::string_view after_checked_start(std::string_view bytes, std::string const& name) {
    auto const start = bytes.substr(0, 1 << 18);
    return bytes.substr(start.size() - as_text(start, name).size());
}

}  // namespace

TextTable::TextTable(Path const& path, ReadOptions const& options)
    : name_(name_of_input(path)),
      bytes_(path, options.scratch),
      text_(after_checked_start(bytes_.view(), name_)),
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

TextTable::Oddities TextTable::for_each_row(Passage rows,
                                            std::function<void(Record const&)> const& visit) const {
    Oddities oddities{.plain_end = rows.text.data()};
    auto const width = layout_.names.size();
    DelimitedReader reader(rows.text, layout_.separator, name_, rows.line);
    char const* released = rows.text.data();
    for (Record record; reader.next(record);) {
        if (record.bytes.data() - released > bytes_per_release) {
            bytes_.release({std::exchange(released, record.bytes.data()), record.bytes.data()});
        }
        if (record.is_blank() && !(width == 1 && record.is_quoted_gap())) {
            oddities.empty_rows.add(record.line - rows.line);
            continue;
        }
        if (!fits(record)) {
            auto const cells = record.cells.size();
            if (is_comment(record.cells.front())) {
                oddities.comments.add(record.line - rows.line);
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
            oddities.padded_rows.add(record.line - rows.line);
        }
        if (width > 1 && std::ranges::equal(record.cells, layout_.names) &&
            !layout_.header.text.empty()) {
            throw InputError({name_, record.line},
                             "this line repeats the header. Remove it, or name the files that "
                             "were joined one by one");
        }
        if (record.last_line > record.line && joins_rows(record)) {
            oddities.joined_rows.add(record.line - rows.line);
        }
        if (record.bytes.data() == oddities.plain_end && record.last_line == record.line &&
            record.bytes.ends_with('\n')) {
            oddities.plain_end = record.bytes.end();
        }
        record.cells.resize(width);
        visit(record);
    }
    bytes_.release({released, rows.text.end()});
    return oddities;
}

Table TextTable::read_rows(Passage rows, std::span<CellOptions const> options,
                           Execution const& execution) {
    if (rows.text.find('\0') != std::string_view::npos) {
        std::ignore = as_text(bytes_.view(), name_);
    }
    double const share =
        static_cast<double>(rows.text.size()) / static_cast<double>(layout_.body.text.size() + 1);
    auto const expected =
        static_cast<std::size_t>(1.125 * share * static_cast<double>(layout_.expected_rows));
    std::vector<ColumnBuilder> builders;
    builders.reserve(layout_.names.size());
    for (auto const& name : layout_.names) {
        builders.emplace_back(name, options[builders.size()], expected);
    }
    std::vector<std::size_t> wanted(builders.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    // The cells of some rows are gathered, so that each builder takes many in one go.
    std::size_t const batch = std::clamp<std::size_t>((1 << 16) / builders.size(), 1, 120);
    Matrix<std::string_view> cells(builders.size(), batch);
    while (!wanted.empty()) {
        std::size_t count = 0;
        std::size_t gathered = 0;
        auto const hand_over = [&] {
            for (auto const j : wanted) {
                builders[j].add(cells.row(j).first(gathered));
            }
            gathered = 0;
        };
        auto const oddities = for_each_row(rows, [&](Record const& record) {
            for (std::size_t j = 0, i = gathered++; auto const cell : record.cells) {
                cells.values()[j++ * batch + i] = cell;
            }
            if (gathered == batch || record.has_copies) {
                hand_over();
            }
            if (++count % rows_per_progress_report == 0) {
                auto const done = static_cast<double>(record.bytes.data() - text_.data());
                report_progress(execution, done / static_cast<double>(text_.size()));
            }
        });
        hand_over();
        std::erase_if(wanted, [&](std::size_t j) { return !builders[j].start_again(); });
        std::scoped_lock const lock(oddities_in_use_);
        oddities_[rows.text.data()] = oddities;
    }
    Table table;
    for (auto& builder : builders) {
        table.push_back(std::move(builder).finish_as_spelt());
    }
    return table;
}

std::size_t TextTable::line_at(char const* position) const {
    std::size_t line = layout_.body.line;
    for (std::string_view rest(layout_.body.text.data(), position); !rest.empty();) {
        auto stretch = rest.substr(0, 1 << 22);
        stretch.remove_suffix(stretch.ends_with('\r') && stretch.size() < rest.size() ? 1 : 0);
        line += count_line_ends(stretch);
        bytes_.release(stretch);
        rest.remove_prefix(stretch.size());
    }
    return line;
}

Location TextTable::location_in(std::string_view rows, std::size_t row) const {
    Location location{name_};
    std::size_t count = 0;
    for_each_row({rows, line_at(rows.data())}, [&](Record const& record) {
        location.line = count++ == row ? record.line : location.line;
    });
    return location;
}

NamedTable TextTable::read(Selection const& selection, Execution const& execution) {
    auto const in_one_piece = [&] {
        auto whole = pieces({.is_cut = false});
        whole.read = [&](std::size_t /*piece*/, std::span<CellOptions const> options) {
            return read_rows(layout_.body, options, execution);
        };
        return whole_table(whole, selection, {.threads = 1});
    };
    NamedTable table;
    try {
        table = thread_count(execution) > 1 ? whole_table(pieces({}), selection, execution)
                                            : in_one_piece();
    } catch (NeedsWholeTable const&) {
        table = in_one_piece();
    }
    spell_out(remarks(), table.notes, table.warnings);
    return table;
}

void TextTable::write_parts(RowParts const& parts, std::deque<OutputFile>& files) {
    for (auto& file : files) {
        file.write(stored_rows()->head(0));
    }
    for_each_stored_row(dealer(parts.part_of, files));
}

std::optional<StoredRows> TextTable::stored_rows() {
    auto const head = [this](std::size_t /*rows*/) {
        std::string const mark(bytes_.view().data(), text_.data());
        auto const header = layout_.header.text;
        bool const lacks_end = !header.empty() && line_end_of(header).empty();
        return mark + std::string(header) + (lacks_end ? "\n" : "");
    };
    return StoredRows{head, [this](std::size_t piece, std::size_t, std::size_t, auto const& visit) {
                          copy_rows(text_of_piece(places_[piece]), visit);
                      }};
}

void TextTable::copy_rows(std::string_view rows, RowVisitor const& visit) const {
    auto const visit_with_end = [&](Record const& record) {
        if (!line_end_of(record.bytes).empty()) {
            visit(record.bytes);
            return;
        }
        // The last row ends as the line before it does.
        std::string_view const before(text_.data(), record.bytes.data());
        visit(std::string(record.bytes) + (before.ends_with("\r\n") ? "\r\n"
                                           : before.ends_with('\r') ? "\r"
                                                                    : "\n"));
    };
    for (char const* at = rows.begin(); at < rows.end();) {
        auto const read = oddities_.find(at);
        char const* const plain_end = read != oddities_.end() ? read->second.plain_end : at;
        auto const next_read = oddities_.upper_bound(at);
        char const* const end =
            next_read != oddities_.end() ? std::min(next_read->first, rows.end()) : rows.end();
        while (at < plain_end) {
            char const* const start = at;
            while (at < plain_end && at - start < bytes_per_release) {
                std::string_view const rest(at, plain_end);
                auto const line = rest.substr(0, rest.find('\n') + 1);
                visit(line);
                at = line.end();
            }
            bytes_.release({start, at});
        }
        for_each_row({{at, end}}, visit_with_end);
        at = end;
    }
}

std::vector<Remark> TextTable::remarks() const {
    std::vector<Remark> remarks;
    remarks.reserve(layout_.notes.size() + layout_.warnings.size());
    for (auto const& note : layout_.notes) {
        remarks.push_back({note, true});
    }
    for (auto const& warning : layout_.warnings) {
        remarks.push_back({warning});
    }
    auto const add = [&](Tally Oddities::*kind, Remark remark) {
        for (auto const& [start, oddities] : oddities_) {
            auto const& [count, first_line] = oddities.*kind;
            if (count > 0 && remark.count == 0 && !remark.is_note) {
                remark.first = {name_, line_at(start) + first_line};
            }
            remark.count += count;
        }
        if (remark.count > 0) {
            remarks.push_back(std::move(remark));
        }
    };
    add(&Oddities::empty_rows, {"empty rows skipped", true});
    add(&Oddities::comments, {"this line is skipped as a comment"});
    add(&Oddities::padded_rows, {"this row ends early, and its last cells count as missing"});
    add(&Oddities::joined_rows, {"a quote (\") joins lines into one row, though each looks like a "
                                 "row. If the quote belongs "
                                 "to the text, write it twice and put the cell in quotes"});
    return remarks;
}

}  // namespace epitome::io
