#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/journal.hpp"
#include "storage/ledger.hpp"

namespace epitome::experiments {

/// What may be done to stored trials that do not fit a plan as they are.
struct Repairs {
    /// Gives a task's figures from its stored answer. Empty where the data is not at hand.
    std::function<std::vector<double>(Task, std::string_view kept)> measure = {};
    bool drops_outdated = false;  ///< Trials whose code has changed are to run again.
};

/// What `Repairs::measure` throws. The stored results are not at fault.
struct MeasureFailed : InputError {
    using InputError::InputError;
};

/// Carries stored results over to another plan of the same experiment, by their own parameters.
class Renumbering {
public:
    struct Misfit : InputError {
        using InputError::InputError;
    };

    /// `source` names the stored results in messages.
    Renumbering(Manifest const& stored, io::Path source, Plan const& plan, Manifest const& manifest,
                Repairs repairs);

    /// The results that `known` lacks, under the plan's numbers. A failure that has no place in the
    /// plan is dropped. For a trial it throws Misfit instead, as the trial would be lost.
    [[nodiscard]] Results apply(Results const& stored, Ledger const& known);

private:
    void match_figures(Manifest const& stored);
    void match_methods();
    void match_instances(Manifest const& stored, Manifest const& manifest);

    /// If there is none, `obstacle_` says why.
    [[nodiscard]] std::optional<Task> new_number(Task stored_task);

    /// Appends the trial's row with the plan's figures, unless the trial is to run again.
    bool carry_row(Task task, std::span<double const> row, std::string_view kept,
                   std::vector<double>& values) const;

    [[nodiscard]] bool has_changed(std::string const& code_title) const;
    /// Notes under `index` the title of any changed code that a stored setting names.
    void note_changes(Settings const& stored, std::size_t index,
                      std::map<std::size_t, std::string>& changed) const;
    [[noreturn]] void refuse(std::string const& reason) const;

    struct InstanceMatch {
        std::optional<std::size_t> index;
        bool data_has_changed = false;
    };

    io::Path source_;
    Plan stored_plan_;
    Plan const& plan_;
    Fitness fitness_;
    Repairs repairs_;
    std::map<std::string, std::string> stored_code_;
    std::map<std::string, std::string> code_;
    std::string difference_;  ///< One that no task survives.
    std::size_t stored_width_;

    /// By the stored plan's numbers.
    std::vector<std::optional<std::size_t>> methods_;
    std::vector<InstanceMatch> instances_;

    /// By the plan's numbers: where a figure stands in a stored row, if it does and still holds.
    std::vector<std::optional<std::size_t>> figures_;
    std::string new_figure_;  ///< The first that a stored row lacks, if there is one.

    /// By the plan's numbers: the title of a setting's code, if that has changed.
    std::map<std::size_t, std::string> changed_methods_;
    std::map<std::size_t, std::string> changed_instances_;

    std::string obstacle_;
};

}  // namespace epitome::experiments
