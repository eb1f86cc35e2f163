/// A frame's mean, shares and totals, estimated from a sample's answers. This is what `epitome
/// estimate` and Python's `estimate` do, but for files. docs/methods/samples.md has the method.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "epitome/jobs/sample_job.hpp"

namespace epitome {

struct EstimateRequest {
    NamedTable frame = {};
    Sample sample = {};
    /// The sample's rows in any order, with the outcome. They are known by the columns that they
    /// share with the frame, and one that is left out has not answered. Without rows, the outcome
    /// is a column of the frame.
    NamedTable answers = {};
    /// If it has rows, it holds the outcome in place of `answers`, or else of the frame. So the two
    /// can have marks of their own for a missing cell.
    NamedTable outcome_table = {};
    std::string outcome = {};
    std::string by = {};  ///< A column of the frame or of the answers, whose values are subgroups.
    Execution execution = {};
};

[[nodiscard]] Options options_of(EstimateRequest& request);

/// The intervals are for 95%. What too few answers leave unknown is NaN. An end is infinite if
/// all the answers are one number, as nothing then shows how far other rows may lie from it.
struct Estimate {
    static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

    double mean = unknown;
    double low = unknown;
    double high = unknown;
    double total = unknown;
    double total_low = unknown;
    double total_high = unknown;
    std::size_t answers = 0;
};

/// Of the whole frame, or of a subgroup.
struct Estimates {
    std::string name = {};
    std::vector<Estimate> by_value = {};  ///< One for each of the report's values, or just one.
};

struct EstimateReport {
    /// The outcome's values, if it is text, and then each mean is a share. Yes comes first, or else
    /// the commonest answer.
    std::vector<std::string> values = {};
    Estimates whole = {};
    std::vector<Estimates> subgroups = {};
    std::vector<Message> warnings = {};
};

/// Throws InputError if the answers' rows are not the sample's, or the frame is not the one that it
/// was drawn from.
[[nodiscard]] EstimateReport run_estimate(EstimateRequest const& request);

/// What a sample's file calls a column of its frame, given its place from 0. One that has no name
/// of its own is "column_1" or the like.
[[nodiscard]] std::string heading_in_sample(std::string const& name, std::size_t place);

}  // namespace epitome
