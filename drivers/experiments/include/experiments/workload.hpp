/// What a kind of experiment supplies. Sweeps, seeds, ranks and storage are not its concern.
///
/// A task is one method setting on one instance, and an instance is one instance setting at one
/// repeat. `instance` settings hold the keys of scope data and instance; `method` settings hold
/// those of scope method and run, and the method itself under "name". To add a workload, write a
/// function that returns a `Workload`, and add a line to the table in plan/plan.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/execution.hpp"
#include "experiments/arguments.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

struct DataSet {
    std::string bytes;  ///< Sent to each rank once.
    std::vector<Message> warnings = {};
    /// Tells a rerun whether the data has changed, so equal files must give the same one in every
    /// release. By default it is the `Fingerprint` of the bytes.
    std::string fingerprint = {};
};

/// What a method found.
struct Answer {
    std::vector<std::int32_t> values = {};  ///< A median's images, or a split's labels.
    double seconds = 0;                ///< Of the method, and of any matchers that it rests on.
    double objective = 0;              ///< What the method minimises, if it is known.
    bool is_optimal = false;           ///< The method has proved that.
    std::vector<double> history = {};  ///< The objective at each iteration of a search.
};

/// What a built-in method is given beside its settings.
struct Attempt {
    std::uint64_t seed;
    bool wants_history;
    Execution const& execution;  ///< Its progress callback throws when the run is stopped.
};

/// The users' matchers and distances, by titles such as "matcher mine". Each gets only the keywords
/// that it names, and throws InputError if it fails.
using OwnFunctions = std::map<std::string, std::function<Reply(Call, Execution const&)>>;

/// What an instance is made from. `settings`, `data` and `own` outlive the instance.
struct Source {
    Settings const& settings;
    std::uint64_t seed;     ///< From the config's seed, the instance setting and the repeat.
    std::string_view data;  ///< What `Workload::load` gave, or empty.
    /// What a user's generator returned, whose first array is a matrix. Empty without one.
    std::span<Numbers const> generated;
    OwnFunctions const& own;
    Execution const& execution;
};

/// One problem. Consecutive tasks share it, so it may keep what they all need, such as the optimum.
/// An exception from its constructor or any of these functions fails one task alone.
class Instance {
public:
    virtual ~Instance() = default;

    /// Runs a built-in method. The answer must depend only on the instance, `method` and the seed.
    [[nodiscard]] virtual Answer solve(Settings const& method, Attempt const& attempt) = 0;

    /// Takes the answer of a user's method, or one that was stored. Throws InputError if it is not
    /// valid. Its seconds are only those of the matchers.
    [[nodiscard]] virtual Answer accept(Settings const& /*method*/,
                                        std::vector<std::int32_t> values,
                                        Execution const& /*execution*/) {
        return {std::move(values)};
    }

    /// As `Workload::figures` names them; NaN where one is undefined.
    [[nodiscard]] virtual std::vector<double> figures(Settings const& method, Answer const& answer,
                                                      Execution const& execution) = 0;

    /// The argument of that name in the workload's `Signature`. `extras` are those that the same
    /// call takes.
    [[nodiscard]] virtual Argument argument(std::string_view name, Settings const& method,
                                            std::span<std::string const> extras) const = 0;
};

/// The names of what users' code gets from an instance.
struct Signature {
    std::vector<std::string> positional;   ///< Of a method, with "input" first. None: no such code.
    std::vector<std::string> extras = {};  ///< Passed only to code that names them.
    std::vector<std::string> extras_of_measures = {};  ///< Those that a method must not see.
    bool takes_graphs = false;  ///< Whether a generator may return two graphs.
};

struct Workload {
    using Sizes = std::vector<std::int64_t>;

    std::vector<std::string> methods;
    /// Of two axes, the earlier key's changes more slowly in task order.
    std::vector<Key> keys;
    std::vector<std::string> figures = {};
    /// The figures that follow those, given the keys of scope run. It may be null.
    std::vector<std::string> (*chosen_figures)(Settings const& run) = nullptr;
    std::vector<std::string> size_names = {};
    Signature signature = {};
    /// Whether the defaults of scope instance bear on generators alone. The results then give them
    /// no value for other instances.
    bool has_defaults_of_generators = false;

    /// Reads the files of an instance setting that has a value for a key of type paths. Called on
    /// rank 0 alone, before any task, once for each combination of the keys of scope data.
    DataSet (*load)(Settings const& instance);

    /// The sizes that `size_names` names. Throws InputError if the keys describe no instance.
    Sizes (*sizes)(Settings const& instance, std::string_view data) = nullptr;

    /// Throws InputError unless the method can run on such instances. Called before any task for
    /// each pair of settings, so it must be quick. A name that is none of `methods` is a user's.
    /// It is null where `sizes` and `memory` are, for a workload that takes anything at no cost.
    void (*check)(Settings const& instance, Settings const& method,
                  std::string_view data) = nullptr;

    /// A rough estimate of the bytes that a task needs, for an instance of these sizes.
    double (*memory)(Sizes const& sizes, Settings const& method) = nullptr;

    std::unique_ptr<Instance> (*make_instance)(Source const& source);
};

/// For `Workload::make_instance`.
template <class Kind>
[[nodiscard]] std::unique_ptr<Instance> instance_of(Source const& source) {
    return std::make_unique<Kind>(source);
}

[[nodiscard]] Workload median_workload();
[[nodiscard]] Workload split_workload();
[[nodiscard]] Workload trial_workload();
[[nodiscard]] Workload sample_workload();
[[nodiscard]] Workload synthetic_workload();

}  // namespace epitome::experiments
