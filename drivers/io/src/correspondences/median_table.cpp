/// A median as a list of pairs in TSV or CSV.
#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "correspondences/cells/written_rows.hpp"
#include "correspondences/formats.hpp"

namespace epitome::io {
namespace {

/// The source must be matched.
void add_median_pair(WrittenRows& rows, WrittenMedian const& median, Element source) {
    auto const& problem = median.problem;
    auto const& result = median.result;
    detail::append_name(rows.text, problem.sources, source);
    rows.end_cell(rows.separator == ',');
    detail::append_name(rows.text, problem.targets, result.correspondence[source]);
    rows.end_cell(rows.separator == ',');
    if (problem.weight_scale == 1) {
        rows.add_count(result.votes[source]);
    } else {
        rows.add(fmt::format("{}", static_cast<double>(result.votes[source]) /
                                       static_cast<double>(problem.weight_scale)));
    }
    rows.add_plain(result.certain[source] ? std::string_view("true") : std::string_view("false"));
}

void write_ranking_table(OutputFile& file, WrittenMedian const& median, char separator) {
    auto const& labels = median.vocabulary.labels;
    file.write(fmt::format("{}margin{}\n", separator,
                           labels.empty() ? "" : fmt::format("{}name", separator)));
    // The elements of bare permutations are known by their rows, and so keep them.
    std::vector items(median.ranking.begin(), median.ranking.end());
    auto const& problem = median.problem;
    if (problem.base && !problem.rankings && problem.sources.are_counted() && labels.empty()) {
        std::ranges::sort(items, {}, &RankedItem::item);
    }
    WrittenRows rows{separator};
    for (auto const& ranked : items) {
        add_median_pair(rows, median, ranked.item);
        rows.add(ranked.item == median.ranking.back().item ? "" : fmt::format("{}", ranked.margin));
        if (!labels.empty()) {
            auto const name = problem.sources[ranked.item];
            auto const label = labels.find(name);
            rows.add(label == labels.end() ? name : label->second, separator == ',');
        }
        rows.end_row();
    }
    file.write(rows.text.view());
}

}  // namespace

void write_median_table(OutputFile& file, WrittenMedian const& median, char separator) {
    file.write(fmt::format("source{0}target{0}votes{0}certain", separator));
    if (!median.ranking.empty()) {
        write_ranking_table(file, median, separator);
        return;
    }
    file.write("\n");
    auto const& images = median.result.correspondence;
    auto const add_rows = [&](WrittenRows& rows, std::size_t first, std::size_t last) {
        // The targets' names lie all over memory. This short loop waits for many at once.
        for (auto source = first; source < last; ++source) {
            median.problem.targets.prefetch(std::max(images[source], 0));
        }
        for (auto source = first; source < last; ++source) {
            if (images[source] != unmatched) {
                add_median_pair(rows, median, static_cast<Element>(source));
                rows.end_row();
            }
        }
    };
    bool const are_plain = is_plain_text(median.problem.sources, separator) &&
                           is_plain_text(median.problem.targets, separator);
    write_rows(file, {.separator = separator, .has_plain_text = are_plain}, images.size(),
               median.threads, add_rows);
}

}  // namespace epitome::io
