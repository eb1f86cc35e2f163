/// What a job is lent if it runs on several processes, or in less memory than its data takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace epitome {

/// The processes that share a job.
struct Team {
    std::size_t rank = 0;
    std::size_t size = 1;
    /// Entry r goes to rank r, and entry r of the result came from rank r. All ranks call it
    /// equally often. Once any rank has failed, it must throw on the others.
    std::function<std::vector<std::string>(std::vector<std::string>)> exchange = {};
};

/// Room outside the memory, which is given back when this is destroyed.
class Scratch {
public:
    Scratch() = default;
    Scratch(Scratch const&) = delete;
    Scratch& operator=(Scratch const&) = delete;
    virtual ~Scratch() = default;

    /// Returns where the bytes start.
    virtual std::uint64_t append(std::string_view bytes) = 0;
    virtual void read(std::uint64_t start, std::span<char> bytes) const = 0;
};

struct Streaming {
    static constexpr std::size_t least_memory = std::size_t{200} << 20;

    Team team = {};
    /// The most bytes that this process may hold. With 0, it may hold its share of the table.
    std::size_t memory = 0;
    std::function<std::unique_ptr<Scratch>()> open_scratch = {};
};

}  // namespace epitome
