/// The sheet that a curator fills in, and that comes back from a spreadsheet.
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/consensus/pair_table.hpp"
#include "correspondences/earlier_results.hpp"
#include "correspondences/pair_rows.hpp"
#include "io/cell_table.hpp"
#include "io/consensus_files.hpp"

namespace epitome::io {
namespace {

std::string name_on_sheet(std::string_view cell) {
    return std::string(cell.substr(cell.starts_with('\'') && needs_apostrophe(cell) ? 1 : 0));
}

/// `text` must outlive the table.
CellTable table_of_sheet(std::string_view text, std::string const& path,
                         std::vector<Message>& warnings, std::size_t piece_rows = SIZE_MAX) {
    NameHints const hints{.are_headings =
                              [](NameHints::Row row) {
                                  return column_called(row, "verdict") ||
                                         column_called(row, "source");
                              },
                          .could_be_data = [](NameHints::Row row) { return row.size() > 2; },
                          .names_may_start_with_hash = true};
    return {{text}, path, {.skip_footer = 0}, hints, warnings, piece_rows};
}

/// The columns that a person has added and written in. A heading that recurs is such a column.
std::vector<std::size_t> added_columns(CellTable const& table) {
    auto const& header = table.header();
    std::vector<std::size_t> added;
    for (std::size_t column = 0; column < header.size(); ++column) {
        auto name = header[column];
        std::ranges::replace(name, ' ', '_');
        bool const is_own = is_own_heading(name) && column_called(header, name) == column;
        for (std::size_t row = 0; !is_own && row < table.rows(); ++row) {
            if (!table.cell(row, column).empty()) {
                added.push_back(column);
                break;
            }
        }
    }
    return added;
}

/// Whether it is a median or a consensus to which nobody has added a cell. It is never held whole.
bool is_untouched_result(Path const& path) try {
    std::vector<Message> ignored;
    FileBytes const bytes(path);
    auto table = table_of_sheet(bytes.view(), path.string(), ignored, rows_in_piece);
    auto const& header = table.header();
    auto const is_own = [&](std::string const& heading) {
        return (is_own_heading(heading) || heading == "certain") &&
               std::ranges::count(header, heading) == 1 && heading != "pair_id";
    };
    if (!std::ranges::all_of(header, is_own) || column_called(header, "verdict") ||
        column_called(header, "rivals").has_value() ==
            column_called(header, "certain").has_value()) {
        return false;
    }
    return add_pieces(table, bytes, ignored, [] { return true; });
} catch (InputError const&) {
    return false;
}

/// Only one column is read, so answers in another must not go unnoticed.
void check_other_answers(CellTable const& table, std::size_t verdict,
                         std::vector<Message>& warnings) {
    for (auto const column : added_columns(table)) {
        auto const& heading = table.header()[column];
        bool has_only_answers = true;
        bool differs = false;
        for (std::size_t row = 0; row < table.rows(); ++row) {
            auto const answer = parse_verdict(table.cell(row, column));
            has_only_answers = has_only_answers && answer;
            differs = differs || (answer != Verdict::none &&
                                  answer != parse_verdict(table.cell(row, verdict)));
        }
        if (same_name(heading, "verdict") ||
            (has_only_answers && differs &&
             lower_case(heading).find("verdict") != std::string::npos)) {
            throw InputError(
                table.header_location(),
                fmt::format("columns {} and {} both hold verdicts. Keep one, or save "
                            "each curator's as a sheet of its own",
                            std::min(verdict, column) + 1, std::max(verdict, column) + 1));
        }
        if (has_only_answers && differs) {
            warnings.emplace_back(
                table.header_location(),
                fmt::format("column {} ({}) seems to hold answers, but only those "
                            "under verdict are read",
                            column + 1, excerpt(heading)));
        }
    }
}

std::vector<NamedVerdict> verdicts_in(CellTable const& table, std::vector<Message>& warnings) {
    auto const source = column_headed(table.header(), Heading::source);
    auto const target = column_headed(table.header(), Heading::target);
    auto const verdict = column_called(table.header(), "verdict");
    auto const id = column_called(table.header(), "pair_id");
    if (!source || !target || !verdict) {
        throw InputError(table.header_location(),
                         "verdicts need a header with the columns source, target and verdict, as " +
                             mention("queue") + " writes it");
    }
    std::vector<NamedVerdict> verdicts;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        auto const cell = table.cell(row, verdict);
        auto const meaning = parse_verdict(cell);
        if (!meaning) {
            table.refuse(row, fmt::format("{} is no verdict. Write yes, no or unsure, or leave the "
                                          "cell empty",
                                          excerpt(cell)));
        }
        if (meaning == Verdict::none) {
            if (auto const next = *verdict + 1;
                next < table.columns() && table.header()[next].empty() &&
                parse_verdict(table.cell(row, next)).value_or(Verdict::none) != Verdict::none) {
                table.refuse(row, "this verdict stands one cell to the right of its column");
            }
            continue;
        }
        // With an id, a name that was saved in another encoding does no harm.
        bool const has_id = !table.cell(row, id).empty();
        auto const name_in = [&](std::size_t column) {
            return name_on_sheet(has_id ? table.cell(row, column) : table.name_at(row, column));
        };
        verdicts.push_back({name_in(*source), name_in(*target), *meaning,
                            std::string(table.cell(row, id)), table.location_of(row)});
        if (!has_id && (verdicts.back().source.empty() || verdicts.back().target.empty())) {
            table.refuse(row, "a verdict needs a source and a target");
        }
    }
    check_other_answers(table, *verdict, warnings);
    return verdicts;
}

}  // namespace

std::vector<NamedVerdict> read_verdicts(std::span<std::string const> paths,
                                        std::vector<Message>& warnings) {
    std::vector<NamedVerdict> verdicts;
    for (auto const& path : paths) {
        auto const text = read_text(path);
        auto own = verdicts_in(table_of_sheet(text, path, warnings), warnings);
        if (own.empty()) {
            warnings.emplace_back(Location{path}, "no verdict is filled in. Has it been saved?");
        }
        std::ranges::move(own, std::back_inserter(verdicts));
    }
    return verdicts;
}

void check_queue(Path const& path, std::span<NamedVerdict const> in_use) {
    if (auto const ending = extension_of(path);
        !ending.empty() && ending != ".tsv" && ending != ".csv" && ending != ".txt") {
        throw InputError({path.string()},
                         "a queue is a .tsv or a .csv, which any spreadsheet opens");
    }
    check_no_verdict_is_lost(path, in_use);
}

void check_no_verdict_is_lost(Path const& output, std::span<NamedVerdict const> in_use) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(output, ignored)) {
        return;
    }
    auto const refuse = [&](Location const& location) {
        throw InputError(location,
                         "the output would replace this sheet and its verdicts. Name another "
                         "file, and give the sheet to " +
                             mention("verdicts"));
    };
    Peek const peek;
    if (is_untouched_result(output)) {
        return;
    }
    auto const kind = earlier_result_in(output);
    std::vector<NamedVerdict> held;
    std::optional<std::size_t> added;
    try {
        std::vector<Message> ignored;
        auto const text = read_text(output);
        auto const table = table_of_sheet(text, output.string(), ignored);
        if (auto const columns = added_columns(table);
            !columns.empty() && column_called(table.header(), "proposers")) {
            added = columns.front();
        }
        held = verdicts_in(table, ignored);
    } catch (InputError const&) {
        // A sheet with a misspelt verdict is still someone's work. Any other file may be replaced.
        if (kind == EarlierResult::queue || kind == EarlierResult::typed_sheet ||
            read_bytes(output).find("pair_id") != std::string::npos) {
            refuse({output.string()});
        }
    }
    if (added) {
        throw InputError({output.string()},
                         fmt::format("the output would replace this table and what was written in "
                                     "its column {}. Name another file",
                                     *added + 1));
    }
    std::set<std::tuple<std::string, std::string, Verdict>> used;
    for (auto const& each : in_use) {
        used.emplace(each.source, each.target, each.verdict);
    }
    for (auto const& each : held) {
        if (!used.contains({each.source, each.target, each.verdict})) {
            refuse(each.location);
        }
    }
}

void write_queue(OutputFile& file, Path const& path, ConsensusReport const& report) {
    write_pair_table(file, report, PairTable::queue, extension_of(path) == ".csv" ? ',' : '\t', 1);
}

}  // namespace epitome::io
