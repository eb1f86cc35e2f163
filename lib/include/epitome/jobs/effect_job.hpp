/// The analysis of a trial: what `epitome effect` and Python's `effect` do, but for reading and
/// writing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epitome/effect/effect.hpp"
#include "epitome/jobs/design_record.hpp"
#include "epitome/jobs/split_job.hpp"

namespace epitome {

struct EffectRequest {
    /// The request that made the allocation, with the table as it is now. For another tool's, the
    /// table and the selection are enough.
    SplitRequest design = {};
    /// If set, only the columns that it balanced are used, and they are checked against it.
    /// `restore` gives its options to the design.
    std::optional<DesignRecord> record = {};

    /// Each row's part, as a position in `label_names`. Names that are numbers must be in order.
    LabelsView labels = {};
    std::vector<std::string> label_names = {};
    std::string labels_name = {};  ///< Where the labels come from, for messages.

    std::string outcome = {};  ///< A column of numbers, or of yes and no. It is never a feature.
    std::string event = {};    ///< The value that stands for the event, if it is another word.
    EffectOptions options = {};
    std::string censored = {};  ///< A column that is yes where observation stopped first.

    /// If it has rows, those two columns are taken from it. It is the same table, read with
    /// `missing_outcomes`.
    NamedTable outcome_table = {};
    /// The options of the design that override the record.
    OptionValues given = {};
};

/// The outcome and the analysis. The design has the lists of a split.
[[nodiscard]] Options options_of(EffectRequest& request);

/// The marks of a missing outcome: those `given`, and the record's that are no numbers. A number
/// such as 0 may mean "not measured" at baseline, and be a real outcome.
[[nodiscard]] std::vector<std::string> missing_outcomes(DesignRecord const& record,
                                                        std::vector<std::string> given);

struct EffectReport {
    std::vector<std::string> arm_names = {};  ///< As in the labels, in the order of the design.
    Effect effect = {};
    std::vector<std::string> adjusted_for = {};  ///< The columns.
    std::string method = {};                     ///< Empty if the design was not drawn again.
    std::optional<std::uint64_t> seed = {};      ///< That gives the labels, if one is known.
    std::size_t steps = 0;                       ///< Of an enrolment.
    std::vector<Message> warnings = {};
    double seconds = 0;  ///< Of the draws and the test.
};

/// Labels that the design does not give are analysed without draws, and a warning says why. Throws
/// InputError if the baseline has changed since the record, or if the design balanced the outcome.
[[nodiscard]] EffectReport run_effect(EffectRequest request);

}  // namespace epitome
