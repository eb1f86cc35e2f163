#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace epitome {

/// Numbers distinct texts in the order of their first appearance.
///
/// A flat table with linear probing: std::unordered_map took most of the time of reading a file
/// with an ID column.
class TextIndex {
public:
    [[nodiscard]] std::int32_t number_of(std::string_view text);
    /// Appends each text's number. For many distinct texts it is far quicker than one by one.
    void add_numbers(std::span<std::string_view const> texts, std::vector<std::int32_t>& numbers);

    /// The texts by number.
    [[nodiscard]] std::vector<std::string> release() && { return std::move(texts_); }

private:
    static constexpr std::int32_t vacant = -1;

    struct Slot {
        std::uint32_t hash = 0;
        std::int32_t number = vacant;
    };

    void make_room(std::size_t more);
    [[nodiscard]] std::int32_t number_of(std::string_view text, std::uint32_t hash);

    std::vector<std::string> texts_;
    std::vector<Slot> slots_;  ///< A power of two, at most half of them taken.
};

}  // namespace epitome
