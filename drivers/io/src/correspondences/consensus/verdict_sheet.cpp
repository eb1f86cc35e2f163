/// The sheet that a curator fills in, and that comes back from a spreadsheet.
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/consensus/sheet_cells.hpp"
#include "correspondences/earlier_results.hpp"
#include "delimited/written_cells.hpp"
#include "io/cell_table.hpp"
#include "io/consensus_files.hpp"

namespace epitome::io {
namespace {

/// A spreadsheet drops the quotes that keep a name with '#' in front from being a comment.
bool needs_apostrophe(std::string_view name) {
    auto const first = name.find_first_not_of('\'');
    return is_formula(name) || (first != name.npos && name[first] == '#');
}

std::string name_on_sheet(std::string_view cell) {
    return std::string(cell.substr(cell.starts_with('\'') && needs_apostrophe(cell) ? 1 : 0));
}

std::optional<std::size_t> sheet_column(std::span<std::string const> header,
                                        std::string_view name) {
    auto const found = std::ranges::find_if(header, [&](std::string cell) {
        std::ranges::replace(cell, ' ', '_');
        return same_name(cell, name);
    });
    return found == header.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - header.begin());
}

std::vector<NamedVerdict> read_sheet(std::string const& path, std::vector<Message>& warnings) {
    auto const text = read_text(path);
    NameHints const hints{[](NameHints::Row row) {
                              return sheet_column(row, "verdict") || sheet_column(row, "source");
                          },
                          [](NameHints::Row /*row*/) { return false; }};
    CellTable const table({text}, path, {.skip_footer = 0}, hints, warnings);
    auto const source = column_headed(table.header(), Heading::source);
    auto const target = column_headed(table.header(), Heading::target);
    auto const verdict = sheet_column(table.header(), "verdict");
    auto const id = sheet_column(table.header(), "pair_id");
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
    return verdicts;
}

}  // namespace

std::vector<NamedVerdict> read_verdicts(std::span<std::string const> paths,
                                        std::vector<Message>& warnings) {
    std::vector<NamedVerdict> verdicts;
    for (auto const& path : paths) {
        auto own = read_sheet(path, warnings);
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
    std::vector<NamedVerdict> held;
    try {
        std::vector<Message> ignored;
        held = read_sheet(output.string(), ignored);
    } catch (InputError const&) {
        // A sheet with a misspelt verdict is still someone's work. Any other file may be replaced.
        auto const kind = earlier_result_in(output);
        if (kind == EarlierResult::queue || kind == EarlierResult::typed_sheet ||
            read_bytes(output).find("pair_id") != std::string::npos) {
            refuse({output.string()});
        }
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
    char const separator = extension_of(path) == ".csv" ? ',' : '\t';
    PairDescriber const describe(report);
    write_cells(file, pair_headings({"pair_id", "verdict"}), separator);
    for (auto const pair : report.result.queue) {
        auto cells = cells_of(describe(pair));
        cells.insert(cells.end(), {pair_id(cells[0], cells[1]), ""});
        for (auto& name : std::span(cells).first(2)) {
            name = fmt::format("{}{}", needs_apostrophe(name) ? "'" : "", name);
        }
        write_cells(file, cells, separator);
    }
}

}  // namespace epitome::io
