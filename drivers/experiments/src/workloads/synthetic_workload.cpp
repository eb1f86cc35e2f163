/// Tasks of a chosen cost that compute nothing of use, for trying out a cluster.
#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "epitome/core/random.hpp"
#include "experiments/workload.hpp"
#include "settings/option_keys.hpp"
#include "system/system.hpp"

namespace epitome::experiments {
namespace {

/// Counts processor time, so that ranks which crowd a core take longer, as real tasks would.
void spin(double seconds, Execution const& execution) {
    double const start = thread_seconds();
    for (double spent = 0; spent < seconds; spent = thread_seconds() - start) {
        report_progress(execution, spent / seconds);
    }
}

class SyntheticInstance final : public Instance {
public:
    explicit SyntheticInstance(Source const& source)
        : cost_(source.settings.real("cost")), data_(source.data) {}

    Answer solve(Settings const& method, Attempt const& attempt) override {
        Stopwatch const clock;
        Random random(attempt.seed);
        if (random.uniform() < method.real("failures") && std::getenv(cure) == nullptr) {
            throw EnvironmentError("a synthetic failure");
        }
        if (double const seconds = cost_ * method.real("scale"); seconds > 0) {
            if (method.text("name") == "spin") {
                spin(seconds, attempt.execution);
            } else {
                std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
            }
        }
        return {.seconds = clock.seconds(), .objective = random.uniform()};
    }

    std::vector<double> figures(Settings const& /*method*/, Answer const& answer,
                                Execution const& /*execution*/) override {
        double const last_byte = data_.empty() ? 0 : static_cast<unsigned char>(data_.back());
        return {answer.objective + last_byte, static_cast<double>(data_.size())};
    }

    [[nodiscard]] Argument argument(std::string_view /*name*/, Settings const& /*method*/,
                                    std::span<std::string const> /*extras*/) const override {
        return {.dtype = "|u1", .shape = {data_.size()}, .bytes = std::string(data_)};
    }

private:
    /// Stands for the repair of whatever made tasks fail.
    static constexpr char const* cure = "EPITOME_SYNTHETIC_REPAIRED";

    double cost_;
    std::string_view data_;
};

}  // namespace

Workload synthetic_workload() {
    constexpr double a_day = 86'400;
    auto const load = [](Settings const& instance) {
        return DataSet{io::read_bytes(one_path(instance, "files"))};
    };
    return {.methods = {"spin", "sleep"},
            .keys = {{"files", Scope::data, Type::paths},
                     {"cost", Scope::instance, Type::real, "0", 0, a_day},
                     {"scale", Scope::method, Type::real, "1", 0, 10'000},
                     {"failures", Scope::method, Type::real, "0", 0, 1}},
            .figures = {"value", "bytes"},
            .load = load,
            .make_instance = instance_of<SyntheticInstance>};
}

}  // namespace epitome::experiments
