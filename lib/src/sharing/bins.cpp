#include "sharing/bins.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "sharing/packing.hpp"

namespace epitome::detail {

std::size_t side_budget(Streaming const& streaming) {
    constexpr std::size_t on_ranks = 24 << 20;
    if (streaming.memory > 0) {
        return streaming.memory / 16;
    }
    return streaming.team.size > 1 ? on_ranks : std::numeric_limits<std::size_t>::max();
}

Bins::Bins(std::size_t count, std::size_t budget, Streaming const& streaming)
    : team_(&streaming.team),
      open_scratch_(streaming.open_scratch),
      bins_(count),
      chunk_bytes_(std::clamp<std::size_t>(budget / (4 * count + 1), 1 << 11, 1 << 16)),
      room_(budget - std::min(budget, count * chunk_bytes_)) {}

void Bins::seal(std::size_t bin) {
    bins_[bin].open.resize(std::exchange(bins_[bin].used, 0));
    if (!bins_[bin].open.empty()) {
        add_whole(bin, std::exchange(bins_[bin].open, {}));
    }
}

void Bins::add_whole(std::size_t bin, std::string record) {
    std::size_t const size = record.size();
    if (record.capacity() <= room_) {
        room_ -= record.capacity();
        bins_[bin].chunks.push_back({std::move(record), 0, size});
        return;
    }
    if (!scratch_) {
        scratch_ = open_scratch_();
    }
    bins_[bin].chunks.push_back({{}, scratch_->append(record), size});
}

void Bins::append_to(std::string& bytes, Chunk const& chunk) const {
    if (!chunk.bytes.empty()) {
        bytes += chunk.bytes;
        return;
    }
    bytes.resize(bytes.size() + chunk.size);
    scratch_->read(chunk.start, std::span(bytes).last(chunk.size));
}

std::string Bins::read(std::size_t bin) const {
    auto const& [chunks, open, used] = bins_[bin];
    std::size_t size = used;
    for (auto const& chunk : chunks) {
        size += chunk.size;
    }
    std::string bytes;
    bytes.reserve(size);
    for (auto const& chunk : chunks) {
        append_to(bytes, chunk);
    }
    bytes.append(open, 0, used);
    return bytes;
}

std::string Bins::take(std::size_t bin) {
    auto bytes = read(bin);
    for (auto const& chunk : std::exchange(bins_[bin], {}).chunks) {
        room_ += chunk.bytes.empty() ? 0 : chunk.bytes.capacity();
    }
    return bytes;
}

void Bins::deliver(std::size_t owners) {
    if (team_->size == 1) {
        return;
    }
    // Even if all ranks send to one, it gets little in a round.
    std::size_t const per_round = std::min<std::size_t>(4 << 20, (32 << 20) / team_->size);
    std::size_t bin = 0;
    std::size_t next_chunk = 0;
    for (bool any_has_more = true; any_has_more;) {
        std::vector<std::string> letters(team_->size);
        for (std::size_t sent = 0; bin < count() && sent < per_round;) {
            if (bin % owners == team_->rank) {
                ++bin;
                continue;
            }
            seal(bin);
            auto& chunks = bins_[bin].chunks;
            if (next_chunk == chunks.size()) {
                bins_[bin++] = {};
                next_chunk = 0;
                continue;
            }
            auto const chunk = std::move(chunks[next_chunk++]);
            auto& letter = letters[bin % owners];
            pack(bin, letter);
            pack(chunk.size, letter);
            append_to(letter, chunk);
            room_ += chunk.bytes.empty() ? 0 : chunk.bytes.capacity();
            sent += chunk.size;
        }
        for (auto& letter : letters) {
            letter += bin < count() ? '+' : '.';
        }
        any_has_more = false;
        for (auto const& letter : team_->exchange(std::move(letters))) {
            any_has_more = any_has_more || letter.back() == '+';
            for (std::string_view rest = letter; rest.size() > 1;) {
                std::size_t own = 0;
                std::string bytes;
                unpack(rest, own);
                unpack(rest, bytes);
                add_whole(own, std::move(bytes));
            }
        }
    }
}

}  // namespace epitome::detail
