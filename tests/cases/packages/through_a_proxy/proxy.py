"""A proxy that answers for every host from one folder, and logs what it was asked: proxy.py FOLDER CERTIFICATE LOG."""
import base64
import http.server
import ssl
import sys
import urllib.parse

FOLDER, CERTIFICATE, LOG = sys.argv[1:]


class Files(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return FOLDER + urllib.parse.urlsplit(path).path


class Proxy(Files):
    def admits(self):
        if self.headers["Proxy-Authorization"] != "Basic " + base64.b64encode(b"me:hush").decode():
            return self.send_error(407)
        with open(LOG, "a") as log:
            print(self.command, self.path, file=log)
        return True

    def do_GET(self):
        if self.admits():
            super().do_GET()

    def do_CONNECT(self):
        if self.admits():
            self.send_response(200)
            self.end_headers()
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(CERTIFICATE)
            Files(context.wrap_socket(self.request, server_side=True), self.client_address, self.server)


with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
    print(f"http://127.0.0.1:{proxy.server_port}")
    proxy.serve_forever()
