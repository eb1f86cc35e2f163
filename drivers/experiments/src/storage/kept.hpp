/// A kept answer as the bytes that travel with its trial: the number of its values as uint32, the
/// values as int32, and then the objective at each iteration as float64.
#pragma once

#include <string>
#include <string_view>

#include "experiments/workload.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {

/// An MPI message and a journal record must both hold it.
inline constexpr std::size_t max_kept_values = 250'000'000;

/// A view of the two arrays' bytes.
struct Kept {
    std::string_view values;
    std::string_view history;

    [[nodiscard]] static Kept in(std::string_view bytes) {
        ByteReader reader(bytes);
        auto const values = reader.take_bytes(reader.take<std::uint32_t>() * sizeof(std::int32_t));
        return {values, reader.take_rest()};
    }

    [[nodiscard]] static Kept of(Answer const& answer) {
        return {bytes_of(answer.values), bytes_of(answer.history)};
    }

    [[nodiscard]] std::size_t count() const { return values.size() / sizeof(std::int32_t); }

    [[nodiscard]] std::vector<std::int32_t> numbers() const {
        std::vector<std::int32_t> numbers;
        ByteReader(values).take_all(numbers, count());
        return numbers;
    }

    [[nodiscard]] std::string bytes() const {
        std::string bytes;
        put(bytes, static_cast<std::uint32_t>(count()));
        return bytes.append(values).append(history);
    }
};

}  // namespace epitome::experiments
