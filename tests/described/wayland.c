/* Sends a request down a socket of its own. The inline functions that make it read data symbols. */
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wayland-client.h>

int main(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return 1;
    int requests = wl_surface_interface.method_count;
    struct wl_display *display = wl_display_connect_to_fd(ends[0]);
    if (!display)
        return puts("no Wayland") < 0 || requests != 0;
    struct wl_registry *registry = wl_display_get_registry(display);
    unsigned message[3] = {0};
    wl_display_flush(display);
    ssize_t size = read(ends[1], message, sizeof message);
    printf("%s, %d bytes, opcode %u, %s\n", wl_proxy_get_class((struct wl_proxy *)registry),
           (int)size, message[1] & 0xffff, wl_surface_interface.methods[0].name);
    return 0;
}
