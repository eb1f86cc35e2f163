/// The analysis of a trial that `run_split` allocated: what `epitome effect` and Python's `effect`
/// do, but for reading and writing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epitome/effect/effect.hpp"
#include "epitome/jobs/design_record.hpp"
#include "epitome/jobs/split_job.hpp"

namespace epitome {

struct EffectRequest {
    /// The request that made the split, with the table as it is now.
    SplitRequest design = {};
    /// If set, columns that came after the split are left out, and the rest are checked against it.
    /// `restore` gives its options to the design.
    std::optional<DesignRecord> record = {};

    /// Each row's part, as a position in `label_names`. Names that are numbers must be in order.
    LabelsView labels = {};
    std::vector<std::string> label_names = {};
    std::string labels_name = {};  ///< Where the labels come from, for messages.

    std::string outcome = {};  ///< A column of numbers, or of yes and no. It is never a feature.
    std::string event = {};    ///< The value that counts as yes, if it is another word.
    EffectOptions options = {};
};

/// The outcome and the draws. The design has the lists of a split.
[[nodiscard]] Options options_of(EffectRequest& request);

struct EffectReport {
    TableReport table = {};
    std::vector<std::string> arm_names = {};  ///< As in the labels, in the order of the design.
    Effect effect = {};
    std::string method = {};
    std::vector<Message> warnings = {};
    double seconds = 0;  ///< Of the draws and the test.
};

/// Throws InputError, with the likely cause, unless the design gives just these labels.
[[nodiscard]] EffectReport run_effect(EffectRequest request);

}  // namespace epitome
