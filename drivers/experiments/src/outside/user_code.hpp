/// Calls the users' methods, measures and generators with what an instance offers.
#pragma once

#include <memory>

#include "outside/python.hpp"
#include "outside/stage_timer.hpp"

namespace epitome::experiments {

/// Its functions throw where the code fails or returns something of the wrong form.
class UserCode {
public:
    struct Solution {
        std::vector<std::int32_t> values;
        double seconds;
        double peak_mb;
    };

    /// The arguments must outlive it.
    UserCode(Workload const& workload, CodeFiles const& files, StageTimer const& timer);

    [[nodiscard]] Solution solve(Code const& code, Instance const& instance, Settings const& method,
                                 std::uint64_t seed, Execution const& execution);

    [[nodiscard]] double measure(Code const& code, Instance const& instance, Settings const& method,
                                 Answer const& answer, std::uint64_t seed,
                                 Execution const& execution);

    [[nodiscard]] std::unique_ptr<Instance> generate(Code const& code, Settings const& instance,
                                                     std::uint64_t seed,
                                                     Execution const& execution);

    /// Calls a matcher or a distance. Its time counts towards the stage that is under way.
    [[nodiscard]] OwnReply call(Code const& code, OwnCall const& given, Execution const& execution);

private:
    /// Loads the code if need be, and returns those of `offered` that it names and `call` lacks.
    std::vector<std::string> extras_for(Code const& code, std::vector<std::string> offered,
                                        Call const& call, Execution const& execution);

    Workload const& workload_;
    Signature signature_;
    CodeFiles const& files_;
    StageTimer const& timer_;
    Python python_;
};

}  // namespace epitome::experiments
