#pragma once

#include <cstdint>

#include <hwy/targets.h>

namespace epitome::test {

/// Calls `check` once with each instruction set that is compiled in and that this processor has.
template <class Check>
void on_every_vector_target(Check const& check) {
    struct Restore {
        ~Restore() { hwy::SetSupportedTargetsForTest(0); }
    } const restore;
    for (std::int64_t const target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
}

}  // namespace epitome::test
