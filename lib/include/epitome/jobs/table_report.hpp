#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "epitome/core/message.hpp"
#include "epitome/table/encoding.hpp"

namespace epitome {

/// How a job read its table.
struct TableReport {
    std::string name = {};
    std::vector<std::string> notes = {};  ///< The reader's.
    EncodedTable encoded = {};            ///< Its warnings are among those of the job.
    double seconds = 0;                   ///< Of the encoding.
    /// The table's rows, if `encoded` has none of them. Otherwise 0.
    std::size_t streamed_rows = 0;
    /// Of the cells in use, the groups and the strata. The order of rows and columns has no effect.
    std::uint64_t checksum = 0;
    RowPlaces places = {};

    [[nodiscard]] std::size_t rows() const {
        return streamed_rows > 0 ? streamed_rows : encoded.points.rows();
    }
};

}  // namespace epitome
