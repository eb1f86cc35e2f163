#include "bytes/unpacking.hpp"

#include <bzlib.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/error.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t block_bytes = 1 << 18;
constexpr std::size_t signature_bytes = 16;

enum class Decoded { some, member, damage };

/// Decodes one member. Each call shortens the input and the room by what it has used of them.
using Decoder = std::function<Decoded(std::string_view& input, std::span<char>& room)>;

/// zlib, liblzma and libbz2 have streams of one shape. `step` calls the library.
template <class Stream, class End, class Step>
Decoder stream_decoder(std::unique_ptr<Stream> begun, bool has_begun, End end, Step step) {
    if (!has_begun) {
        throw std::bad_alloc();
    }
    std::shared_ptr<Stream> const stream(begun.release(), [end](Stream* ended) {
        end(ended);
        delete ended;
    });
    return [stream, step](std::string_view& input, std::span<char>& room) {
        stream->next_in =
            reinterpret_cast<decltype(Stream::next_in)>(const_cast<char*>(input.data()));
        stream->avail_in = input.size();
        stream->next_out = reinterpret_cast<decltype(Stream::next_out)>(room.data());
        stream->avail_out = room.size();
        Decoded const decoded = step(stream.get());
        input.remove_prefix(input.size() - stream->avail_in);
        room = room.last(stream->avail_out);
        return decoded;
    };
}

Decoded decoded_as(bool has_ended, bool is_sound) {
    return has_ended ? Decoded::member : is_sound ? Decoded::some : Decoded::damage;
}

Decoder gzip_decoder() {
    auto stream = std::make_unique<z_stream>();
    bool const has_begun = inflateInit2(stream.get(), 16 + MAX_WBITS) == Z_OK;
    return stream_decoder(std::move(stream), has_begun, inflateEnd, [](z_stream* own) {
        int const status = inflate(own, Z_NO_FLUSH);
        return decoded_as(status == Z_STREAM_END, status == Z_OK || status == Z_BUF_ERROR);
    });
}

Decoder xz_decoder() {
    auto stream = std::make_unique<lzma_stream>();
    bool const has_begun = lzma_stream_decoder(stream.get(), UINT64_MAX, 0) == LZMA_OK;
    return stream_decoder(std::move(stream), has_begun, lzma_end, [](lzma_stream* own) {
        auto const status = lzma_code(own, LZMA_RUN);
        return decoded_as(status == LZMA_STREAM_END, status == LZMA_OK || status == LZMA_BUF_ERROR);
    });
}

Decoder bzip2_decoder() {
    auto stream = std::make_unique<bz_stream>();
    bool const has_begun = BZ2_bzDecompressInit(stream.get(), 0, 0) == BZ_OK;
    return stream_decoder(std::move(stream), has_begun, BZ2_bzDecompressEnd, [](bz_stream* own) {
        int const status = BZ2_bzDecompress(own);
        return decoded_as(status == BZ_STREAM_END, status == BZ_OK);
    });
}

Decoder zstd_decoder() {
    std::shared_ptr<ZSTD_DCtx> const context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) {
        throw std::bad_alloc();
    }
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, 31);  // As zstd --long may need.
    return [context](std::string_view& input, std::span<char>& room) {
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{room.data(), room.size(), 0};
        std::size_t const status = ZSTD_decompressStream(context.get(), &to, &from);
        input.remove_prefix(from.pos);
        room = room.subspan(to.pos);
        return decoded_as(status == 0, ZSTD_isError(status) == 0);
    };
}

/// Empty unless a member starts here.
Decoder decoder_for(std::string_view start) {
    auto const has = [&](std::size_t at, std::string_view bytes) {
        return start.size() >= at && start.substr(at).starts_with(bytes);
    };
    if (has(0, "\x1F\x8B")) {
        return gzip_decoder();
    }
    // pzstd starts with a frame that is to be skipped.
    if (has(0, "\x28\xB5\x2F\xFD") || (has(1, "\x2A\x4D\x18") && (start[0] & 0xF0) == 0x50)) {
        return zstd_decoder();
    }
    if (has(0, "\3757zXZ")) {
        return xz_decoder();
    }
    return has(0, "BZh") && (has(4, "1AY&SY") || has(4, "\x17rE8P")) ? bzip2_decoder() : Decoder();
}

/// The bytes of a descriptor that have been read and not yet used.
class PendingBytes {
public:
    PendingBytes(int descriptor, std::string const& name) : descriptor_(descriptor), name_(name) {}

    /// Holds at least `least` bytes, unless the input ends. The caller shortens it.
    std::string_view& at_least(std::size_t least) {
        while (pending_.size() < least && !has_ended_) {
            std::size_t const kept = std::string(pending_).copy(buffer_.data(), pending_.size());
            auto const count = read(descriptor_, buffer_.data() + kept, buffer_.size() - kept);
            if (count < 0 && errno != EINTR) {
                throw InputError({name_}, fmt::format("cannot read it: {}", std::strerror(errno)));
            }
            has_ended_ = count == 0;
            pending_ = {buffer_.data(), kept + std::max<ssize_t>(count, 0)};
        }
        return pending_;
    }

    /// Returns whether anything follows them.
    bool skip_zeros() {
        while (at_least(1).starts_with('\0')) {
            pending_.remove_prefix(1);
        }
        return !pending_.empty();
    }

private:
    int descriptor_;
    std::string const& name_;
    std::string buffer_ = std::string(block_bytes, '\0');
    std::string_view pending_;
    bool has_ended_ = false;
};

}  // namespace

bool is_packed(std::string_view start) {
    return decoder_for(start) != nullptr;
}

void unpack(int descriptor, std::string const& name,
            std::function<void(std::string_view)> const& take) {
    PendingBytes input(descriptor, name);
    if (!is_packed(input.at_least(signature_bytes))) {
        while (!input.at_least(1).empty()) {
            take(std::exchange(input.at_least(1), {}));
        }
        return;
    }
    auto const refuse = [&](char const* cause) {
        throw InputError({name}, fmt::format("cannot read it to its end; it may be damaged or cut "
                                             "short ({})",
                                             cause));
    };
    std::string block(block_bytes, '\0');
    bool awaits_end_marker = false;
    while (input.skip_zeros()) {
        auto const start = input.at_least(signature_bytes);
        auto const decode = decoder_for(start);
        if (!decode) {
            refuse("other bytes follow the compressed data");
        }
        // bgzip names itself in each member's header, and ends with an empty member.
        bool const is_bgzip = start.size() >= signature_bytes &&
                              start.starts_with("\x1F\x8B\x08\x04") && start.substr(12, 2) == "BC";
        awaits_end_marker = false;
        for (auto decoded = Decoded::some; decoded != Decoded::member;) {
            bool const has_input = !input.at_least(1).empty();
            std::span<char> room(block);
            decoded = decode(input.at_least(1), room);
            std::size_t const size = block.size() - room.size();
            if (decoded == Decoded::damage) {
                refuse("its data or its checksum is wrong");
            }
            if (decoded == Decoded::some && !has_input && size == 0) {
                refuse("it ends too soon");
            }
            take({block.data(), size});
            awaits_end_marker |= is_bgzip && size > 0;
        }
    }
    if (awaits_end_marker) {
        refuse("bgzip's end marker is missing");
    }
}

}  // namespace epitome::io
