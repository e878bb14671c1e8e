from_debian git git
from_debian qemu-x86_64 qemu-user
from_debian strace strace
