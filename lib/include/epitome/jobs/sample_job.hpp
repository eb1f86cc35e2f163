/// A sample of a table's rows, spread evenly over its columns, in which each row has exactly a
/// stated chance. This is what `epitome sample` and Python's `sample` do, but for files.
///
/// The sample follows from the table, the options and the seed, and never from the ranks, the
/// threads or the memory. docs/methods/samples.md has the method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "epitome/core/streaming.hpp"
#include "epitome/jobs/table_options.hpp"
#include "epitome/jobs/table_report.hpp"
#include "epitome/table/table_pieces.hpp"

namespace epitome {

struct SampleRequest {
    NamedTable table = {};
    /// Such as "200", "5%" or, with strata, "north=40,south=10%,*=5", where * is each other one.
    std::string rows = {};
    /// A column of positive sizes, to which the chances are in proportion until they reach 1.
    std::string proportional_to = {};
    /// Groups are drawn whole, so the sample has `rows` only in the mean. Each stratum gets its
    /// share, rounded up or down.
    Selection selection = {};
    bool counts_groups = false;   ///< Whether `rows` is a number of groups.
    std::string method = "fair";  ///< The method of splitting that fills the slots.
    int effort = 3;
    std::uint64_t seed = 0;
    Execution execution = {};
};

[[nodiscard]] Options options_of(SampleRequest& request);

/// Those options of a selection that bear on a sample.
[[nodiscard]] Options frame_options(Selection& selection);

/// The drawn rows, and what `run_estimate` must know of their draw.
struct Sample {
    std::vector<std::size_t> rows = {};      ///< Positions from 0, in rising order.
    std::vector<double> probabilities = {};  ///< Of those rows. A row's weight is 1 over this.
    std::size_t frame_rows = 0;
    std::vector<std::string> columns = {};  ///< The frame's columns that the draw was spread over.
    Selection selection = {};
    std::string proportional_to = {};
};

struct SampleReport {
    TableReport table = {};  ///< Without points.
    Sample sample = {};
    std::size_t groups = 0;  ///< That were drawn.
    std::vector<Message> warnings = {};
};

/// Throws InputError where the table and the options do not fit each other.
[[nodiscard]] SampleReport run_sample(SampleRequest const& request);

/// The same for a table that is never held whole. Every rank calls it with its own pieces, and gets
/// the whole report. The request's table is not used. It may throw on one rank alone.
[[nodiscard]] SampleReport run_sample(TablePieces const& pieces, SampleRequest const& request,
                                      Streaming const& streaming);

}  // namespace epitome
