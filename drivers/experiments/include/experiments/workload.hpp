/// What a kind of experiment supplies. Sweeps, seeds, ranks and storage are not its concern.
///
/// A task is one method setting on one instance, and an instance is one instance setting at one
/// repeat. `instance` settings hold the keys of scope data and instance; `method` settings hold
/// those of scope method and run, and the method itself under "name". To add a workload, derive
/// from `Workload` and add a line to the table in workloads.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/execution.hpp"
#include "experiments/arguments.hpp"
#include "experiments/fingerprint.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

struct DataSet {
    /// Sent to each rank once. Equal files must give equal bytes, in every release: their checksum
    /// tells a rerun whether the data has changed.
    std::string bytes;
    std::vector<Message> warnings = {};
    /// The checksum leaves out so many of the last bytes. They hold what a later release added, so
    /// that the runs of an earlier one still resume.
    std::size_t unchecked_bytes = 0;
    /// Stands for the checksum where the bytes are no longer those that an earlier release sent.
    std::optional<Fingerprint> fingerprint = {};
};

/// What a method found.
struct Answer {
    std::vector<std::int32_t> values = {};  ///< A median's images, or a split's labels.
    double seconds = 0;                     ///< Of the method alone.
    double objective = 0;                   ///< What the method minimises, if it is known.
    bool is_optimal = false;                ///< The method has proved that.
    std::vector<double> history = {};       ///< The objective at each iteration of a search.
};

/// What a built-in method is given beside its settings.
struct Attempt {
    std::uint64_t seed;
    bool wants_history;
    Execution const& execution;  ///< Its progress callback throws when the run is stopped.
};

struct OwnCall {
    std::vector<NamedArgument> positional = {};
    std::vector<NamedArgument> offered = {};  ///< Passed only to a function that names them.
    std::optional<std::uint64_t> seed = {};   ///< If set, it follows the positional arguments.
};

struct OwnReply {
    Numbers numbers;
    double seconds = 0;
};

/// The users' matchers and distances, by titles such as "matcher mine".
class OwnFunctions {
public:
    virtual ~OwnFunctions() = default;
    [[nodiscard]] virtual bool has(std::string const& title) const = 0;
    /// Throws InputError if the function fails.
    [[nodiscard]] virtual OwnReply call(std::string const& title, OwnCall const& given,
                                        Execution const& execution) const = 0;
};

/// One problem. Consecutive tasks share it, so it may keep what they all need, such as the optimum.
/// An exception from any of these functions fails one task alone.
class Instance {
public:
    virtual ~Instance() = default;

    /// Called once before any task, for what needs users' code or threads. `own` outlives it.
    virtual void prepare(Settings const& /*instance*/, OwnFunctions const& /*own*/,
                         Execution const& /*execution*/) {}

    /// Runs a built-in method. The answer must depend only on the instance, `method` and the seed.
    [[nodiscard]] virtual Answer solve(Settings const& method, Attempt const& attempt) = 0;

    /// Takes the answer of a user's method, or one that was stored. Throws InputError if it is not
    /// valid.
    [[nodiscard]] virtual Answer accept(Settings const& method, std::vector<std::int32_t> values,
                                        Execution const& execution) = 0;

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

class Workload {
public:
    virtual ~Workload() = default;

    [[nodiscard]] virtual std::vector<std::string> methods() const = 0;

    /// Of two axes, the earlier key's changes more slowly in task order.
    [[nodiscard]] virtual std::vector<Key> keys() const = 0;

    /// Whether a key's default bears on such an instance. If not, the results give it no value.
    [[nodiscard]] virtual bool applies(Key const& /*key*/, Settings const& /*instance*/) const {
        return true;
    }

    /// The names of the figures, given the keys of scope run.
    [[nodiscard]] virtual std::vector<std::string> figures(Settings const& run) const = 0;

    [[nodiscard]] virtual std::vector<std::string> size_names() const = 0;
    [[nodiscard]] virtual Signature signature() const = 0;

    /// Reads the files of an instance setting that has a value for a key of type paths. Called on
    /// rank 0 alone, before any task, once for each combination of the keys of scope data.
    [[nodiscard]] virtual DataSet load(Settings const& instance,
                                       Execution const& execution) const = 0;

    /// The sizes that `size_names` names. Throws InputError if the keys describe no instance.
    /// `data` is what `load` gave, or empty.
    [[nodiscard]] virtual std::vector<std::int64_t> sizes(Settings const& instance,
                                                          std::string_view data) const = 0;

    /// Throws InputError unless the method can run on such instances. Called before any task for
    /// each pair of settings, so it must be quick. A name that is none of `methods` is a user's.
    virtual void check(Settings const& instance, Settings const& method,
                       std::string_view data) const = 0;

    /// A rough estimate of the bytes that a task needs, for an instance of these sizes.
    [[nodiscard]] virtual double memory(std::span<std::int64_t const> sizes,
                                        Settings const& method) const = 0;

    /// `seed` comes from the config's seed, the instance setting and the repeat. `instance` and
    /// `data` outlive the result.
    [[nodiscard]] virtual std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                                  std::uint64_t seed,
                                                                  std::string_view data) const = 0;

    /// The instance that a user's generator returned, whose first array is a matrix. Throws
    /// InputError if it is none.
    [[nodiscard]] virtual std::unique_ptr<Instance> instance_from(std::span<Numbers const> arrays,
                                                                  std::uint64_t seed) const = 0;
};

}  // namespace epitome::experiments
