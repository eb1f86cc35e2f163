#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/journal.hpp"
#include "storage/ledger.hpp"

namespace epitome::experiments {

/// Carries stored results over to another plan of the same experiment, by their own parameters.
class Renumbering {
public:
    struct Misfit : InputError {
        using InputError::InputError;
    };

    /// `source` names the stored results in messages.
    Renumbering(Manifest const& stored, io::Path source, Plan const& plan,
                Manifest const& manifest);

    /// The results that `known` lacks, under the plan's numbers. A failure that has no place in the
    /// plan is dropped. For a trial it throws Misfit instead, as the trial would be lost.
    [[nodiscard]] Results apply(Results const& stored, Ledger const& known);

private:
    /// If there is none, `obstacle_` says why.
    [[nodiscard]] std::optional<Task> new_number(Task stored_task);
    void select_instance(std::size_t stored_instance);

    io::Path source_;
    Plan stored_plan_;
    std::map<std::string, std::string> stored_data_;
    Plan const& plan_;
    std::map<std::string, std::string> data_;
    std::string difference_;  ///< One that no task survives.
    std::vector<std::optional<std::size_t>> methods_;

    std::optional<std::size_t> stored_instance_;
    std::optional<std::size_t> instance_;
    std::string changed_data_;
    std::string obstacle_;
};

}  // namespace epitome::experiments
