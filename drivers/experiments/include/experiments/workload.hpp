/// What a kind of experiment supplies. Sweeps, seeds, ranks and storage are not its concern.
///
/// A task is one method setting on one instance, and an instance is one instance setting at one
/// repeat. `instance` settings hold the keys of scope data and instance; `method` settings hold
/// those of scope method and run, and the method itself under "name". To add a workload, derive
/// from `Workload` and add a line to the table in workloads.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/execution.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

struct DataSet {
    /// Sent to each rank once. Equal files must give equal bytes: their checksum tells a rerun
    /// whether the data has changed.
    std::string bytes;
    std::vector<Message> warnings = {};
};

struct Outcome {
    double seconds;               ///< Of the method alone, without generating or measuring.
    std::vector<double> figures;  ///< As `Workload::figures` names them; NaN where undefined.
};

/// One problem. Consecutive tasks share it, so it may keep what they all need, such as the optimum.
class Instance {
public:
    virtual ~Instance() = default;

    /// The figures must depend only on the instance, `method` and `seed`. An exception fails this
    /// task alone. The progress callback of `execution` throws when the run is stopped.
    [[nodiscard]] virtual Outcome run(Settings const& method, std::uint64_t seed,
                                      Execution const& execution) = 0;
};

class Workload {
public:
    virtual ~Workload() = default;

    [[nodiscard]] virtual std::vector<std::string> methods() const = 0;

    /// Of two axes, the earlier key's changes more slowly in task order.
    [[nodiscard]] virtual std::vector<Key> keys() const = 0;

    /// The names of the figures, given the keys of scope run.
    [[nodiscard]] virtual std::vector<std::string> figures(Settings const& run) const = 0;

    /// Reads the files of an instance setting that has a value for a key of type paths. Called on
    /// rank 0 alone, before any task, once for each combination of the keys of scope data.
    [[nodiscard]] virtual DataSet load(Settings const& instance,
                                       Execution const& execution) const = 0;

    /// Throws InputError unless the method can run on such instances. Called before any task for
    /// each pair of settings, so it must be quick. `data` is what `load` gave, or empty.
    virtual void check(Settings const& instance, Settings const& method,
                       std::string_view data) const = 0;

    /// `seed` comes from the config's seed, the instance setting and the repeat. `instance` and
    /// `data` outlive the result.
    [[nodiscard]] virtual std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                                  std::uint64_t seed,
                                                                  std::string_view data) const = 0;
};

}  // namespace epitome::experiments
