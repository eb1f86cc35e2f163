/// Brings together the records that have one hash, wherever the ranks have found them.
#pragma once

#include <cstring>
#include <functional>

#include "core/key_index.hpp"
#include "sharing/bins.hpp"

namespace epitome::detail {

class Meeting {
public:
    /// The notes of one hash, in an order that depends on the ranks.
    using Notes = std::span<char const* const>;

    /// All ranks together will add about `records`, each with a note of `note_bytes`. Refers to the
    /// team of `streaming`.
    Meeting(std::size_t records, std::size_t note_bytes, Streaming const& streaming);

    void add(std::uint64_t hash, void const* note) {
        char* const record = bins_.extend((hash >> 32) * bins_.count() >> 32, record_bytes_);
        std::memcpy(record, &hash, sizeof hash);
        // A copy of a known length is a single instruction.
        if (record_bytes_ == 2 * sizeof hash) {
            std::memcpy(record + sizeof hash, note, sizeof hash);
        } else {
            std::memcpy(record + sizeof hash, note, record_bytes_ - sizeof hash);
        }
    }

    /// Shows each hash that has at least so many records to one of the ranks. Collective. Call it
    /// once.
    void for_each(std::size_t least_records, std::function<void(Notes)> const& visit);

private:
    Team const& team_;
    std::size_t record_bytes_;
    Bins bins_;
};

template <class T>
[[nodiscard]] T note_at(char const* note) {
    T value;
    std::memcpy(&value, note, sizeof value);
    return value;
}

/// How often the keys of a list occur, in brief.
struct KeyCounts {
    std::size_t total = 0;
    std::size_t distinct = 0;
    std::size_t alone = 0;    ///< The keys that occur once.
    std::size_t largest = 0;  ///< The most times that one occurs.
    std::size_t divisor = 0;  ///< The greatest that all counts have.

    void merge(KeyCounts const& other);
};

/// Counts hashes exactly, in bounded memory.
class KeyCensus {
public:
    KeyCensus(std::size_t keys, Streaming const& streaming)
        : team_(streaming.team), meeting_(keys, sizeof(std::size_t), streaming) {}

    void add(std::span<std::uint64_t const> keys);
    /// Collective. Call it once.
    [[nodiscard]] KeyCounts counts();

private:
    Team const& team_;
    Meeting meeting_;
};

}  // namespace epitome::detail
