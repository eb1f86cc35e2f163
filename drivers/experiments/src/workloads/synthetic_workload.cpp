#include "workloads/synthetic_workload.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "epitome/core/random.hpp"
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
    SyntheticInstance(double cost, std::string_view data) : cost_(cost), data_(data) {}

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

    Answer accept(Settings const& /*method*/, std::vector<std::int32_t> /*values*/,
                  Execution const& /*execution*/) override {
        throw InputError("the synthetic workload has no answers");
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

class SyntheticWorkload final : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override { return {"spin", "sleep"}; }

    [[nodiscard]] std::vector<Key> keys() const override {
        constexpr double a_day = 86'400;
        return {{"files", Scope::data, Type::paths},
                {"cost", Scope::instance, Type::real, "0", 0, a_day},
                {"scale", Scope::method, Type::real, "1", 0, 10'000},
                {"failures", Scope::method, Type::real, "0", 0, 1}};
    }

    [[nodiscard]] std::vector<std::string> figures(Settings const& /*run*/) const override {
        return {"value", "bytes"};
    }

    [[nodiscard]] std::vector<std::string> size_names() const override { return {}; }
    [[nodiscard]] Signature signature() const override { return {}; }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        auto const paths = instance.paths("files");
        if (paths.size() > 1) {
            instance.reject("files", "a synthetic instance has one file");
        }
        return {io::read_bytes(paths.front())};
    }

    [[nodiscard]] std::vector<std::int64_t> sizes(Settings const& /*instance*/,
                                                  std::string_view /*data*/) const override {
        return {};
    }

    [[nodiscard]] double memory(std::span<std::int64_t const> /*sizes*/,
                                Settings const& /*method*/) const override {
        return 0;
    }

    void check(Settings const& /*instance*/, Settings const& /*method*/,
               std::string_view /*data*/) const override {}

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t /*seed*/,
                                                          std::string_view data) const override {
        return std::make_unique<SyntheticInstance>(instance.real("cost"), data);
    }

    [[nodiscard]] std::unique_ptr<Instance> instance_from(std::span<Numbers const> /*arrays*/,
                                                          std::uint64_t /*seed*/) const override {
        throw InputError("the synthetic workload has no generators");
    }
};

}  // namespace

std::unique_ptr<Workload> make_synthetic_workload() {
    return std::make_unique<SyntheticWorkload>();
}

}  // namespace epitome::experiments
