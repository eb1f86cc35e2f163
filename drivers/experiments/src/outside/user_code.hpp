/// Calls the users' code with what an instance offers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiments/plan.hpp"
#include "outside/python.hpp"
#include "outside/stage_timer.hpp"

namespace epitome::experiments {

/// Its functions throw where the code fails or returns something of the wrong form.
class UserCode {
public:
    /// The arguments must outlive it.
    UserCode(Plan const& plan, CodeFiles const& files, StageTimer const& timer);

    /// The reply has one vector.
    [[nodiscard]] Reply solve(Code const& code, Instance const& instance, Settings const& method,
                              std::uint64_t seed, Execution const& execution);

    [[nodiscard]] double measure(Code const& code, Instance const& instance, Settings const& method,
                                 Answer const& answer, std::uint64_t seed,
                                 Execution const& execution);

    /// For `Source::generated`.
    [[nodiscard]] std::vector<Numbers> generate(Code const& code, Settings const& instance,
                                                std::uint64_t seed, Execution const& execution);

    /// Their time counts towards the stage that is under way.
    [[nodiscard]] OwnFunctions const& functions() const { return functions_; }

private:
    /// Loads the code if need be, and then begins the stage. Returns those of `offered` that the
    /// code names and `call` lacks.
    std::vector<std::string> begin(Stage stage, Code const& code, std::vector<std::string> offered,
                                   Call const& call, Execution const& execution);
    Reply invoke(Code const& code, Call call, Execution const& execution);

    Signature const& signature_;
    CodeFiles const& files_;
    StageTimer const& timer_;
    Python python_;
    OwnFunctions functions_;
};

}  // namespace epitome::experiments
