/// The files of a consensus: its pairs, the curator's queue, and that queue filled with verdicts.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/jobs/consensus_job.hpp"
#include "io/files.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

struct ConsensusFiles {
    bool all = false;  ///< Whether the rejected pairs are written too.
    Path queue = {};   ///< Empty means none.
    std::vector<std::string> verdicts = {};
    std::vector<std::string> labels = {};
};

[[nodiscard]] Options options_of(ConsensusFiles& files);

/// The rows that have a verdict, in tables with the columns source, target, verdict and perhaps
/// pair_id. Throws InputError, with the file and the line.
[[nodiscard]] std::vector<NamedVerdict> read_verdicts(std::span<std::string const> paths,
                                                      std::vector<Message>& warnings);

/// Adds the labels in a table. They are in the column headed label, or else in the second. The IDs
/// are in the column headed id, iri or curie, or else in the first other one; under source or
/// target they are only that side's. An ID may have a prefix of the `vocabulary`.
void add_labels(CellTable const& table, Vocabulary const& vocabulary, ElementLabels& labels);
void read_labels(std::span<std::string const> paths, Vocabulary const& vocabulary,
                 ElementLabels& labels, std::vector<Message>& warnings);

/// Call before any work. Throws InputError if the queue is not to be a table, or if it would
/// replace a sheet that holds verdicts other than those `in_use`, or anything in a column that was
/// added.
void check_queue(Path const& path, std::span<NamedVerdict const> in_use);

/// The second of those checks, for any output.
void check_no_verdict_is_lost(Path const& output, std::span<NamedVerdict const> in_use);

/// As CSV if the path ends so, and else as TSV. The caller commits the file.
void write_queue(OutputFile& file, Path const& path, ConsensusReport const& report);

[[nodiscard]] std::vector<std::string> consensus_format_names();

/// Call before any work. Throws InputError if the format cannot hold what is asked for.
void check_consensus_format(std::string_view format, bool all, bool one_to_one);

/// The pairs come in the order of their sources. Returns what a reader of the file would not
/// expect. The caller commits the file.
[[nodiscard]] std::vector<Message> write_consensus(OutputFile& file, std::string_view format,
                                                   ConsensusReport const& report,
                                                   Vocabulary const& vocabulary, bool all,
                                                   int threads);

}  // namespace epitome::io
