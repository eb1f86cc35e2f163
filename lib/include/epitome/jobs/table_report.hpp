#pragma once

#include <cstddef>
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

    [[nodiscard]] std::size_t rows() const { return encoded.points.rows(); }
};

}  // namespace epitome
