#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/consensus/sheet_cells.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "delimited/written_cells.hpp"
#include "io/consensus_files.hpp"

namespace epitome::io {
namespace {

struct WrittenConsensus {
    ConsensusReport const& report;
    Vocabulary const& vocabulary;
    bool all;
};

/// So that a probability is the same number in every format.
double to_six_decimals(double probability) {
    return std::round(probability * 1e6) / 1e6;
}

template <char Separator>
void write_pair_table(OutputFile& file, WrittenConsensus const& written) {
    auto const& pairs = written.report.result.pairs;
    PairDescriber const describe(written.report);
    write_cells(file, pair_headings(written.all ? Cells{"kept"} : Cells()), Separator);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (!pairs[i].kept && !written.all) {
            continue;
        }
        auto cells = cells_of(describe(i));
        if constexpr (Separator == ',') {
            cells[0] = guarded(cells[0]);
            cells[1] = guarded(cells[1]);
        }
        if (written.all) {
            cells.emplace_back(pairs[i].kept ? "true" : "false");
        }
        write_cells(file, cells, Separator);
    }
}

WrittenMappings mappings_of(WrittenConsensus const& written) {
    auto const& report = written.report;
    return {"consensus", written.vocabulary, [&report](WrittenMappings::Visit const& visit) {
                for (auto const& pair : report.result.pairs) {
                    if (pair.kept) {
                        visit({report.sources[pair.source], report.targets[pair.target],
                               to_six_decimals(pair.probability)});
                    }
                }
            }};
}

template <void (*Write)(OutputFile&, WrittenMappings const&)>
void write_as_mappings(OutputFile& file, WrittenConsensus const& written) {
    Write(file, mappings_of(written));
}

/// A row of images has no room for probabilities, so it is the same as a median's.
template <void (*Write)(OutputFile&, WrittenMedian const&)>
void write_as_row(OutputFile& file, WrittenConsensus const& written) {
    auto const& report = written.report;
    MedianResult row;
    row.correspondence = correspondence_of(report.result, report.sources.size());
    NumberedProblem const problem{
        .inputs = {{row.correspondence, 1, report.sources.size()}, report.targets.size()},
        .sources = report.sources,
        .targets = report.targets,
        .base = report.base};
    check_fits_row(problem);
    Write(file, {problem, row, written.vocabulary});
}

struct ConsensusFormat {
    enum class Kind { table, mappings, row };

    std::string_view name;
    Kind kind;
    void (*write)(OutputFile&, WrittenConsensus const&);
};

using FormatKind = ConsensusFormat::Kind;

constexpr std::array consensus_formats = {
    ConsensusFormat{"tsv", FormatKind::table, write_pair_table<'\t'>},
    ConsensusFormat{"csv", FormatKind::table, write_pair_table<','>},
    ConsensusFormat{"sssom", FormatKind::mappings, write_as_mappings<write_sssom_mappings>},
    ConsensusFormat{"rdf", FormatKind::mappings, write_as_mappings<write_alignment_mappings>},
    ConsensusFormat{"xml", FormatKind::mappings, write_as_mappings<write_alignment_mappings>},
    ConsensusFormat{"txt", FormatKind::row, write_as_row<write_text_row>},
    ConsensusFormat{"npy", FormatKind::row, write_as_row<write_npy_row>},
};

}  // namespace

Cells pair_headings(Cells const& more) {
    Cells headings = {"source", "target", "probability", "votes", "proposers", "rivals"};
    headings.insert(headings.end(), more.begin(), more.end());
    return headings;
}

Cells cells_of(DescribedPair pair) {
    // Spreadsheets that open a text file split it at commas and semicolons too, but not at bars.
    auto const listed = [](Cells const& items) {
        return guarded(fmt::format("{}", fmt::join(items, "|")));
    };
    return {std::move(pair.source),
            std::move(pair.target),
            fmt::format("{:.6f}", to_six_decimals(pair.probability)),
            std::to_string(pair.proposers.size()),
            listed(pair.proposers),
            listed(pair.rivals)};
}

void write_cells(OutputFile& file, Cells const& cells, char separator) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        file.write(cells[i].empty() ? "" : quoted_if_needed(cells[i], separator));
        file.write({i + 1 < cells.size() ? &separator : "\n", 1});
    }
}

Options options_of(ConsensusFiles& files) {
    return {
        {"all", files.all, "Write the rejected pairs too, with a column kept"},
        {.name = "queue",
         .field =
             OptionField::taking<std::string>([&files](auto const& word) { files.queue = word; }),
         .help = "Where the pairs to review go, with an empty column verdict",
         .placeholder = "FILE",
         .names_files = true},
        {.name = "verdicts",
         .field = files.verdicts,
         .help = "A queue with yes, no or unsure filled in",
         .placeholder = "FILE",
         .names_files = true},
    };
}

std::vector<std::string> consensus_format_names() {
    return names_of(consensus_formats);
}

void check_consensus_format(std::string_view format, bool all, bool one_to_one) {
    auto const kind = find_by_name(consensus_formats, "format of a consensus", format).kind;
    if (all && kind != FormatKind::table) {
        throw InputError(mention("all") +
                         fmt::format(" needs a .tsv or a .csv, as in {} a rejected pair would pass "
                                     "for a kept one",
                                     format));
    }
    if (!one_to_one && kind == FormatKind::row) {
        throw InputError(
            "a row of images holds one target for each source. Write a .tsv, or give " +
            mention("one-to-one"));
    }
}

std::vector<Message> write_consensus(OutputFile& file, std::string_view format,
                                     ConsensusReport const& report, Vocabulary const& vocabulary,
                                     bool all) {
    auto const& found = find_by_name(consensus_formats, "format", format);
    WrittenConsensus const written{report, vocabulary, all};
    found.write(file, written);
    return found.kind == FormatKind::mappings ? warnings_of_prefixes(mappings_of(written))
                                              : std::vector<Message>();
}

}  // namespace epitome::io
