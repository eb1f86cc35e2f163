/// Cuts the sleeps out of Open MPI's start and end. Neither changes how ranks talk to each other.
#pragma once

namespace epitome::parallel {

/// Open MPI loads the libraries for Omni-Path and InfiniPath before it looks for their devices, and
/// each sleeps for 0.1 s to time the processor. On a node without such a device, this adds them to
/// the components that the setting `mtl` excludes. It does nothing where that setting is the user's
/// own, names the components to use, or cannot be found out. Call it before MPI starts.
void leave_out_absent_fabrics();

/// A rank's last two messages to its launcher go over TCP, where Nagle's algorithm holds back the
/// second for 40 ms. This turns that off on all sockets. Call it just before MPI ends.
void send_without_delay();

}  // namespace epitome::parallel
