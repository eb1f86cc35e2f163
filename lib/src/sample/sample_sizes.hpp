#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "table/strata.hpp"

namespace epitome::detail {

/// Whether `SampleRequest::rows` names strata.
[[nodiscard]] inline bool sets_sizes_by_stratum(std::string_view rows) {
    return rows.find('=') != std::string_view::npos;
}

/// The size that `rows` asks for, or else one for each stratum. `available` has what each stratum
/// holds of the `things` that are counted. Throws InputError for a size that is not from 1 to that.
[[nodiscard]] std::vector<std::size_t> sample_sizes(std::string_view rows,
                                                    std::span<std::size_t const> available,
                                                    std::string_view things,
                                                    StratumCoder const& strata);

}  // namespace epitome::detail
