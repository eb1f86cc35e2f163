/// Ends this process when a task is overdue, which no method can prevent.
#pragma once

#include <optional>
#include <string>

#include "system/child.hpp"

namespace epitome::experiments {

/// Each stage of a task has the whole timeout. Thus a method is not charged for what the first task
/// on an instance or on a rank must prepare, and its fate does not depend on the order of tasks.
enum class Stage { instance, start_of_python, method, measures };

class StageTimer {
public:
    /// With 0 it does nothing. Only a process that runs tasks for a rank may give more.
    explicit StageTimer(double seconds);

    void begin(Stage stage) const;
    static void end();

    /// The failure's message, if a process with this timeout was ended by its timer.
    [[nodiscard]] static std::optional<std::string> timeout_in(Ending const& ending,
                                                               double seconds);

private:
    double seconds_;
};

}  // namespace epitome::experiments
