;;; scevd-source.el --- Loop counts in C and C++  -*- lexical-binding: t -*-
;; scevd for Emacs 30.  Add this to your init file, or `load' it from there.
;; Eglot runs one server for a buffer, and that is clangd, so this is a small client of its own.

(require 'jsonrpc)
(require 'map)
(require 'url-util)

(defvar scevd-settings nil
  "The server's settings as a plist, such as (:hints (:unknown t)).  Read when it starts.")
(defvar scevd--connection nil)
(defvar-local scevd--uri nil "Set while the server has this buffer.")
(defvar-local scevd--version 0)
(defvar-local scevd--timer nil "Set while there are edits that the server has not seen.")

(defun scevd--buffers ()
  (seq-filter (lambda (buffer) (buffer-local-value 'scevd--uri buffer)) (buffer-list)))

(defun scevd--notify (method &rest params)
  (when (jsonrpc-running-p scevd--connection)
    (jsonrpc-notify scevd--connection method params)))

(defun scevd--ask (method params show)
  "Ask about this buffer, and call SHOW with the result unless it was edited since."
  (let ((buffer (current-buffer)) (tick (buffer-chars-modified-tick)))
    (when (and (not scevd--timer) (jsonrpc-running-p scevd--connection))
      (jsonrpc-async-request
       scevd--connection method `(:textDocument (:uri ,scevd--uri) ,@params)
       :timeout nil :error-fn #'ignore
       :success-fn (lambda (result)
                     (when (buffer-live-p buffer)
                       (with-current-buffer buffer
                         (when (= tick (buffer-chars-modified-tick))
                           (funcall show result))))))
      t)))

(defun scevd--draw (kind labels face)
  "Replace the overlays of KIND by LABELS, each a position and a text."
  (without-restriction
    (remove-overlays nil nil 'scevd kind)
    (pcase-dolist (`(,position . ,text) labels)
      (save-excursion
        (goto-char (point-min))
        (forward-line (plist-get position :line))
        (let* ((end (min (+ (point) (plist-get position :character)) (pos-eol)))
               (overlay (make-overlay (max (1- end) (point-min)) end)))
          (overlay-put overlay 'scevd kind)
          (overlay-put overlay 'after-string (propertize (concat " " text) 'face face)))))))

(defun scevd--renew-hints ()
  (scevd--ask
   :textDocument/inlayHint
   '(:range (:start (:line 0 :character 0) :end (:line 2147483647 :character 0)))
   (lambda (hints)
     (scevd--draw 'hint
                  (mapcar (lambda (hint) (cons (plist-get hint :position) (plist-get hint :label)))
                          hints)
                  'shadow))))

(defun scevd--show-notices (diagnostics)
  "Put each of DIAGNOSTICS at the end of its line."
  (scevd--draw 'notice
               (mapcar (lambda (diagnostic)
                         (let ((line (map-nested-elt diagnostic '(:range :start :line))))
                           (cons (list :line line :character (buffer-size))
                                 (plist-get diagnostic :message))))
                       diagnostics)
               'warning))

(defun scevd--receive (_connection method params)
  "The server publishes diagnostics after every change to a file or to its headers."
  (when (eq method 'textDocument/publishDiagnostics)
    (dolist (buffer (scevd--buffers))
      (with-current-buffer buffer
        (when (equal scevd--uri (plist-get params :uri))
          (scevd--show-notices (plist-get params :diagnostics))
          (scevd--renew-hints))))))

(defun scevd--connect ()
  (setq scevd--connection
        (jsonrpc-process-connection
         :name "scevd" :events-buffer-config '(:size 0)
         :notification-dispatcher #'scevd--receive
         :on-shutdown (lambda (_) (dolist (buffer (scevd--buffers))
                                    (with-current-buffer buffer (scevd-source-mode -1))))
         :process (lambda ()
                    (make-process :name "scevd" :command '("scevd" "--stdio") :noquery t
                                  :connection-type 'pipe :coding 'utf-8-emacs-unix
                                  :stderr (get-buffer-create "*scevd stderr*")))))
  (jsonrpc-request scevd--connection :initialize
                   `(:initializationOptions ,scevd-settings
                     :capabilities (:general (:positionEncodings ["utf-32"])
                                    :textDocument (:hover (:contentFormat ["plaintext"]))))))

(defun scevd--text ()
  "The buffer's text, with a stand-in for each byte that JSON cannot carry."
  (replace-regexp-in-string "[\x3fff80-\x3fffff]" "?"
                            (without-restriction (buffer-substring-no-properties 1 (point-max)))))

(defun scevd--send-edits (buffer)
  (when (buffer-live-p buffer)
    (with-current-buffer buffer
      (setq scevd--timer nil)
      (when scevd--uri
        (scevd--notify :textDocument/didChange
                       :textDocument `(:uri ,scevd--uri :version ,(cl-incf scevd--version))
                       :contentChanges `[(:text ,(scevd--text))])))))

(defun scevd--note-edit (&rest _)
  (unless scevd--timer
    (setq scevd--timer (run-with-idle-timer 0.1 nil #'scevd--send-edits (current-buffer)))))

(defun scevd--hover (show &rest _)
  (scevd--ask :textDocument/hover
              `(:position (:line ,(1- (line-number-at-pos nil t)) :character ,(- (point) (pos-bol))))
              (lambda (hover) (funcall show (map-nested-elt hover '(:contents :value))))))

(defun scevd--stop () (scevd-source-mode -1))

(define-minor-mode scevd-source-mode
  "Show how often each loop runs."
  :lighter " scevd"
  (when scevd--uri
    (scevd--notify :textDocument/didClose :textDocument `(:uri ,scevd--uri))
    (setq scevd--uri nil)
    (dolist (kind '(hint notice)) (scevd--draw kind nil nil)))
  (pcase-dolist (`(,hook . ,function) '((after-change-functions . scevd--note-edit)
                                        (eldoc-documentation-functions . scevd--hover)
                                        (change-major-mode-hook . scevd--stop)
                                        (kill-buffer-hook . scevd--stop)))
    (if scevd-source-mode (add-hook hook function -10 t) (remove-hook hook function t)))
  (when scevd-source-mode
    (unless (and scevd--connection (jsonrpc-running-p scevd--connection))
      (scevd--connect))
    (setq scevd--uri (concat "file://" (url-hexify-string buffer-file-name url-path-allowed-chars)))
    (scevd--notify :textDocument/didOpen
                   :textDocument `(:uri ,scevd--uri :version ,scevd--version :text ,(scevd--text)
                                   :languageId ,(if (derived-mode-p '(c-mode c-ts-mode)) "c" "cpp")))
    (eldoc-mode)))

(defun scevd-source-start ()
  "Turn on `scevd-source-mode' in a local file."
  (when (and buffer-file-name (not (file-remote-p buffer-file-name)))
    (scevd-source-mode)))
(dolist (hook '(c-mode-hook c++-mode-hook c-ts-mode-hook c++-ts-mode-hook))
  (add-hook hook #'scevd-source-start))
