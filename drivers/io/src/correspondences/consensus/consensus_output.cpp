#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "correspondences/consensus/pair_table.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "io/consensus_files.hpp"

namespace epitome::io {
namespace {

/// So that a probability is the same number in every format.
double to_six_decimals(double probability) {
    return std::round(probability * 1e6) / 1e6;
}

/// A negated mapping has the confidence that the pair is false.
WrittenMappings mappings_of(ConsensusReport const& report, Vocabulary const& vocabulary, bool all) {
    auto const is_negated = [all](ConsensusPair const& pair) {
        return !pair.kept && (all || pair.verdict == Verdict::no);
    };
    auto const for_each = [&report, is_negated](WrittenMappings::Visit const& visit) {
        for (auto const& pair : report.result.pairs) {
            if (!pair.kept && !is_negated(pair)) {
                continue;
            }
            WrittenMapping mapping{
                .source = report.sources[pair.source],
                .target = report.targets[pair.target],
                .confidence = to_six_decimals(pair.kept ? pair.probability : 1 - pair.probability),
                .is_curated = pair.verdict == Verdict::yes || pair.verdict == Verdict::no,
                .is_negated = !pair.kept};
            if (report.has_labels()) {
                mapping.labels = {report.labels[0][pair.source], report.labels[1][pair.target]};
            }
            visit(mapping);
        }
        for (auto const& [source, target] : report.other_rejections) {
            visit({source, target, 1, {}, true, true});
        }
    };
    return {
        "consensus", vocabulary, for_each, report.has_labels(),
        !report.other_rejections.empty() || std::ranges::any_of(report.result.pairs, is_negated)};
}

/// A row of images has no room for probabilities, so it is the same as a median's.
void write_as_row(OutputFile& file, Format const& format, ConsensusReport const& report) {
    MedianResult row;
    row.correspondence = correspondence_of(report.result, report.sources.size());
    NumberedProblem const problem{
        .inputs = {{row.correspondence, 1, report.sources.size()}, report.targets.size()},
        .sources = report.sources,
        .targets = report.targets,
        .base = report.base};
    check_fits_row(problem);
    format.write_images(file, {problem, row, {}});
}

}  // namespace

Options options_of(ConsensusFiles& files) {
    return {
        {"all", files.all, "Write the rejected pairs too: with a column kept, or in SSSOM as Not"},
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
        {.name = "labels",
         .field = files.labels,
         .help = "A table of IDs and their labels, for the queue and the output",
         .placeholder = "FILE",
         .names_files = true},
    };
}

std::vector<std::string> consensus_format_names() {
    return names_of(written_formats(true));
}

void check_consensus_format(std::string_view format, bool all, bool one_to_one) {
    Format const found = find_by_name(written_formats(true), "format of a consensus", format);
    if (all && found.separator == 0 && format != "sssom") {
        throw InputError(mention("all") + fmt::format(" needs a .tsv, a .csv or SSSOM, as in {} a "
                                                      "rejected pair would pass for a kept one",
                                                      format));
    }
    if (!one_to_one && found.write_images != nullptr) {
        throw InputError(
            "a row of images holds one target for each source. Write a .tsv, or give " +
            mention("one-to-one"));
    }
}

std::vector<Message> write_consensus(OutputFile& file, std::string_view format,
                                     ConsensusReport const& report, Vocabulary const& vocabulary,
                                     bool all, int threads) {
    Format const found = find_by_name(written_formats(true), "format", format);
    if (found.write_mappings != nullptr) {
        return write_mappings(file, found, mappings_of(report, vocabulary, all));
    }
    if (found.separator != 0) {
        write_pair_table(file, report, all ? PairTable::all : PairTable::kept, found.separator,
                         threads);
    } else {
        write_as_row(file, found, report);
    }
    return {};
}

}  // namespace epitome::io
