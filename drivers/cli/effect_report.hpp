/// What `epitome effect` found, as a page of text and as JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "console.hpp"
#include "epitome/jobs/effect_job.hpp"

namespace epitome::cli {

struct EffectSummary {
    std::string outcome;
    EffectReport report = {};
};

[[nodiscard]] std::string effect_text(EffectSummary const& summary);

/// An infinite end of an interval is null.
[[nodiscard]] Json effect_json(EffectSummary const& summary);

}  // namespace epitome::cli
