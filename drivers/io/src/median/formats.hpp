/// The reader and writer of each format, and what they share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "io/median_input.hpp"
#include "io/median_output.hpp"

namespace epitome::io {

[[nodiscard]] NamedInput read_alignment(std::string bytes, Path const& path, ReadingNotes& notes);
[[nodiscard]] bool is_sssom(std::string_view text, Path const& path);
[[nodiscard]] NamedInput read_sssom(std::string_view text, Path const& path, ReadingNotes& notes);
/// One input, or one for each voter of a long table.
[[nodiscard]] std::vector<NamedInput> read_pair_lists(std::string_view text, Path const& path,
                                                      ReadingNotes& notes);
/// Nothing if the table is to be read as a list of pairs.
[[nodiscard]] std::optional<NamedInput> read_ranking_table(std::string_view text, Path const& path,
                                                           ReadingNotes& notes);
[[nodiscard]] NamedInput read_preflib(std::string_view text, Path const& path, ReadingNotes& notes);
[[nodiscard]] NamedInput read_text_rows(std::string_view text, Path const& path);
[[nodiscard]] NamedInput read_npy_rows(Path const& path);

void write_alignment(OutputFile& file, WrittenMedian const& median);
void write_sssom(OutputFile& file, WrittenMedian const& median);
void write_tsv(OutputFile& file, WrittenMedian const& median);
void write_csv(OutputFile& file, WrittenMedian const& median);
void write_preflib(OutputFile& file, WrittenMedian const& median);
void write_text_row(OutputFile& file, WrittenMedian const& median);
void write_npy_row(OutputFile& file, WrittenMedian const& median);

void check_fits_preflib(NumberedProblem const& problem);
void check_fits_row(NumberedProblem const& problem);

struct WrittenPair {
    std::string source;
    std::string target;
    double votes;  ///< In the user's weights.
    double vote_share;
    bool certain;
};

template <class Visit>
void for_each_pair(WrittenMedian const& median, Visit visit) {
    auto const& [problem, result, vocabulary] = median;
    for (Element source = 0; std::cmp_less(source, result.correspondence.size()); ++source) {
        if (Element const target = result.correspondence[source]; target != unmatched) {
            auto const votes = static_cast<double>(result.votes[source]);
            visit(WrittenPair{problem.sources[source], problem.targets[target],
                              votes / static_cast<double>(problem.weight_scale),
                              votes / static_cast<double>(problem.inputs.total_weight()),
                              result.certain[source]});
        }
    }
}

}  // namespace epitome::io
